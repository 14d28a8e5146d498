#include "exploring/archive.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "state/hash.hpp"

namespace reprise::exploring {
namespace {

constexpr std::size_t most_exact_facts = 48;
constexpr std::size_t most_cells_of_a_fact = 4096;
constexpr std::size_t bytes_of_a_cell = 96;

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

Fact Archive::fact_for(std::uint64_t probe, std::int64_t value, bool lasts) const {
  const Fact exact{probe, value, false, lasts};
  if (facts_.find(exact.id()) != nullptr) {
    return exact;
  }
  const std::vector<std::size_t>* facts = probes_.find(probe);
  const bool full = facts != nullptr && facts->size() >= most_exact_facts;
  return full ? Fact{probe, roughly(value), true, lasts} : exact;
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
      probes_[probes_.place_of(sighting.fact.probe)].push_back(place);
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

// A fact that holds over a wide area needs more legs before it has been tried out.
double Archive::KnownFact::wear() const {
  constexpr std::size_t widest = 256;
  return static_cast<double>(visits) / static_cast<double>(std::min(cells.size(), widest));
}

// Each probe puts up its least worn fact, so one with endless values gets no more than its share.
// A worn one is less likely but never passed over: a hard step takes many legs.
Archive::Choice Archive::choose(Random& random) {
  constexpr int probes_tried = 6;
  constexpr int cells_tried = 8;

  KnownFact* best = nullptr;
  double all_weights = 0;
  for (int tried = 0; tried < probes_tried; ++tried) {
    const std::vector<std::size_t>& places = probes_[random.below(probes_.size())];
    KnownFact& fact =
        facts_[std::ranges::min(places, {}, [&](std::size_t at) { return facts_[at].wear(); })];
    const double weight = 1 / std::sqrt(1 + fact.wear());
    all_weights += weight;
    best = all_weights * random.below(1U << 20U) < weight * (1U << 20U) ? &fact : best;
  }
  Cell* cell = &cells_[best->cells.back()];
  for (int tried = 0; tried < cells_tried; ++tried) {
    Cell& other = cells_[best->cells[random.below(best->cells.size())]];
    cell = other.choices <= cell->choices ? &other : cell;
  }
  ++best->visits;
  ++cell->choices;
  return {*cell->stop, best->fact, cell->lead};
}

}  // namespace reprise::exploring
