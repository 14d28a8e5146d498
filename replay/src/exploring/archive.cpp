#include "exploring/archive.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "state/hash.hpp"

namespace reprise::exploring {
namespace {

constexpr std::size_t most_cells_of_a_fact = 4096;
constexpr std::size_t bytes_of_a_cell = 96;

enum ProbeGroup : std::uint8_t { mere_places, of_engine, of_game };

ProbeGroup group_of(std::uint64_t probe) {
  return probe == 0 ? mere_places : is_games_own(probe) ? of_game : of_engine;
}

}  // namespace

std::int64_t roughly(std::int64_t value) {
  const auto size = static_cast<std::uint64_t>(value < 0 ? ~value : value);
  const int dropped = std::max(static_cast<int>(std::bit_width(size)) - 4, 0);
  const std::int64_t rank =
      (std::int64_t{dropped} * 8) + static_cast<std::int64_t>(size >> dropped);
  return value < 0 ? ~rank : rank;
}

std::uint64_t Fact::id() const {
  return detail::Fingerprint().add(rough ? ~probe : probe).add(zigzag(value)).value();
}

Fact Archive::fact_for(const Reading& reading) const {
  const Fact exact{reading.probe, *reading.is, false, reading.lasts};
  if (facts_.find(exact.id()) != nullptr) {
    return exact;
  }
  const std::vector<std::size_t>* facts = probes_.find(reading.probe);
  const bool full = facts != nullptr && facts->size() >= reading.most_values;
  return full ? Fact{exact.probe, roughly(exact.value), true, exact.lasts} : exact;
}

bool Archive::has_few_values(std::uint64_t probe) const {
  const std::vector<std::size_t>* facts = probes_.find(probe);
  return facts != nullptr && facts->size() <= 4;
}

bool Archive::has_room_in(const KnownFact* fact) const {
  if (fact == nullptr) {
    return bytes_ < most_bytes;
  }
  return bytes_ < most_bytes / 2 &&
         (fact->fact.probe == 0 || fact->cells.size() < most_cells_of_a_fact);
}

bool Archive::claim(const Sighting& sighting, std::optional<StopId> stop) {
  const std::uint64_t fact_id = sighting.fact.id();
  const std::uint64_t cell_id = fact_id + (sighting.context * 0x9E3779B97F4A7C15U);
  if (const Cell* held = cells_.find(cell_id)) {
    if (sighting.cost >= held->cost || bytes_ >= most_bytes) {
      return false;
    }
  } else if (has_room_in(facts_.find(fact_id))) {
    const std::size_t place = facts_.place_of(fact_id);
    if (facts_[place].cells.empty()) {
      facts_[place].fact = sighting.fact;
      const std::uint64_t probe = sighting.fact.probe;
      if (probes_.find(probe) == nullptr) {
        probe_groups_[group_of(probe)].push_back(probes_.size());
      }
      probes_[probes_.place_of(probe)].push_back(place);
    }
    facts_[place].cells.push_back(cells_.size());
    bytes_ += bytes_of_a_cell;
  } else {
    return false;
  }
  Cell& cell = cells_[cells_.place_of(cell_id)];
  if (stop) {
    ++stops_[*stop].cells;
    if (cell.stop) {
      release(*cell.stop);
    }
    cell.stop = stop;
  }
  cell.cost = sighting.cost;
  cell.lead = sighting.lead;
  return true;
}

void Archive::release(StopId id) {
  if (Stop& stop = stops_[id]; --stop.cells == 0) {
    bytes_ -= std::exchange(stop.state, {}).size();
  }
}

void Archive::add(Stop stop, std::span<const Sighting> sightings) {
  const auto id = static_cast<StopId>(stops_.size());
  if (stop.leg.recorded || stop.previous) {
    stop.recorded_ticks = stop.previous ? stops_[*stop.previous].recorded_ticks : stop.leg.until;
  }
  stops_.push_back(std::move(stop));
  for (const Sighting& sighting : sightings) {
    claim(sighting, id);
  }
  if (stops_.back().cells == 0) {
    stops_.pop_back();
  } else {
    bytes_ += sizeof(Stop) + stops_.back().state.size();
  }
}

void Archive::count_visits(std::uint64_t fact, std::uint32_t legs) {
  if (facts_.find(fact) != nullptr) {
    facts_[facts_.place_of(fact)].visits += legs;
  }
}

// Each probe puts up its least worn fact, so one with endless values gets no more than its share.
// A worn one is less likely but never passed over, since a hard step takes many legs.
Archive::KnownFact& Archive::choose_fact(Random& random) {
  constexpr std::array shares{mere_places, of_engine, of_engine, of_game,
                              of_game,     of_game,   of_game,   of_game};
  constexpr int probes_tried = 8;
  constexpr std::uint32_t grain = 1U << 20U;

  const std::vector<std::size_t>* group = nullptr;
  while (group == nullptr || group->empty()) {
    group = &probe_groups_[shares[random.below(shares.size())]];
  }
  std::size_t chosen = 0;
  double all_weights = 0;
  for (int tried = 0; tried < probes_tried; ++tried) {
    const std::vector<std::size_t>& facts = probes_[(*group)[random.below(group->size())]];
    const std::size_t least_worn =
        std::ranges::min(facts, {}, [&](std::size_t place) { return facts_[place].wear(); });
    const double weight = 1 / std::sqrt(16 + facts_[least_worn].wear());
    all_weights += weight;
    chosen = all_weights * random.below(grain) < weight * grain ? least_worn : chosen;
  }
  return facts_[chosen];
}

Archive::Choice Archive::choose(Random& random) {
  constexpr int cells_tried = 8;
  KnownFact& known = choose_fact(random);
  // The first two are where the fact came about, which is often where the next one does.
  const std::size_t count = known.cells.size();
  const std::size_t among = random.below(4) == 0 ? std::min<std::size_t>(count, 2) : count;
  Cell* cell = &cells_[known.cells[among - 1]];
  for (int tried = 0; tried < cells_tried; ++tried) {
    Cell& other = cells_[known.cells[random.below(among)]];
    cell = other.choices <= cell->choices ? &other : cell;
  }
  ++known.choices;
  return {*cell->stop, known.fact, cell->lead, cell->choices++};
}

}  // namespace reprise::exploring
