#include "playback/comparison.hpp"

#include <algorithm>

#include "described/ignored_fields.hpp"
#include "state/hash.hpp"
#include "world/inspection.hpp"

namespace reprise {

Comparison::Comparison(Source source, const Description& recorded, const Simulation& simulation,
                       const std::vector<std::string>& ignored)
    : source_(std::move(source)),
      projection_(recorded, simulation),
      left_out_{.missing = projection_.missing()},
      hash_(projection_.hash(simulation)) {
  if (!projection_.identical()) {
    left_out_.added = state_only_in(simulation.description(), recorded);
  }
  if (!ignored.empty() || !left_out_.missing.empty()) {
    find_blind_spots(recorded, simulation.description(), ignored);
  }
}

// A field may be named as it was recorded, or as it is called now.
void Comparison::find_blind_spots(const Description& recorded, const Description& current,
                                  const std::vector<std::string>& ignored) {
  const IgnoredFields then(recorded, ignored);
  const IgnoredFields now(current, ignored);
  left_out_.ignored = ignored_in_either(recorded, current, ignored);
  for (std::size_t index = 0; index < recorded.tables.size(); ++index) {
    const Projection::Table& table = projection_.tables()[index];
    const bool whole =
        table.gone || then.all_of(index) || (table.source && now.all_of(*table.source));
    std::vector<bool> bytes(packed_size(recorded.tables[index].row), whole);
    for (std::uint32_t at = 0; at < bytes.size() && table.source && !whole; ++at) {
      const std::uint32_t origin = table.identical ? at : table.origins[at];
      bytes[at] = origin == Projection::Table::nowhere || then.has_byte(index, at) ||
                  now.has_byte(*table.source, origin);
    }
    if (table.hashed && (whole || std::ranges::count(bytes, true) != 0)) {
      projection_.disregard(index, bytes);
      spots_.emplace_back(index, recorded.tables[index].scope, bytes, whole);
    }
  }
}

Comparison::Outcome Comparison::judge(const Simulation& simulation, ReplayReader& reader) {
  settled_ = false;
  hash_ = projection_.hash(simulation);
  const bool matches_as_it_is = reader.matches(hash_);
  verbatim_ = verbatim_ && matches_as_it_is;
  if (whole()) {
    return matches_as_it_is ? Outcome::same : Outcome::different;
  }
  if (reader.keyframe() == nullptr) {
    find_donors(reader.ticks());
    for (Guess& guess : guesses_) {
      if (const std::uint64_t hash = hash_under(guess, simulation); reader.matches(hash)) {
        hash_ = hash;
        settled_ = guess.donors.front() == &donors_->back();
        return Outcome::same;
      }
    }
  }
  if (matches_as_it_is) {
    return Outcome::same;
  }
  const std::optional<StateImage> recorded = reader.recorded_state();
  return recorded ? judge(simulation, reader, *recorded) : Outcome::unchecked;
}

Comparison::Outcome Comparison::judge(const Simulation& simulation, const ReplayReader& reader,
                                      const StateImage& recorded) {
  Guess certain{{&recorded}, Guess::Takes::whole_tables};
  hash_ = hash_under(certain, simulation);
  return reader.matches(hash_) ? Outcome::same : Outcome::different;
}

bool Comparison::leaves_out_only_constants() const {
  return left_out_.missing.empty() && !guesses_.empty() &&
         std::ranges::all_of(spots_, &BlindSpot::seems_constant);
}

void Comparison::forget() { donor_ticks_ = {}; }

void Comparison::find_donors(Tick ticks) {
  if (ticks >= donor_ticks_[0] && ticks < donor_ticks_[1]) {
    return;
  }
  if (!keyframes_) {
    keyframes_.emplace(source_);
    donors_ = std::make_unique<std::array<StateImage, 2>>();
  }
  const std::vector<IndexEntry>& index = keyframes_->keyframes();
  const auto next = std::ranges::upper_bound(index, ticks, {}, &IndexEntry::ticks);
  donor_ticks_ = {next == index.begin() ? 0 : std::prev(next)->ticks,
                  next == index.end() ? UINT32_MAX : next->ticks};
  std::vector<const StateImage*> donors;
  for (const std::size_t side : {1U, 0U}) {
    keyframes_->seek(donor_ticks_[side]);
    if (keyframes_->ticks() == donor_ticks_[side] && keyframes_->keyframe() != nullptr) {
      donors.push_back(&((*donors_)[side] = *keyframes_->keyframe()));
    }
  }
  guesses_.clear();
  // Each donor has its turn at coming first.
  for (std::size_t turn = 0; turn < donors.size(); ++turn) {
    guesses_.push_back({donors, Guess::Takes::parts});
    if (std::ranges::any_of(spots_, &BlindSpot::whole)) {
      guesses_.push_back({donors, Guess::Takes::whole_tables});
    }
    if (!left_out_.ignored.empty()) {
      guesses_.push_back({donors, Guess::Takes::still_parts});
    }
    std::ranges::reverse(donors);
  }
}

std::uint64_t Comparison::hash_under(Guess& guess, const Simulation& simulation) {
  guess.known.resize(spots_.size());
  detail::StateHash::Parts parts;
  detail::StateHash state(parts);
  for (std::size_t table = 0, spot = 0; table < projection_.tables().size(); ++table) {
    if (spot < spots_.size() && spots_[spot].table() == table) {
      state.add(spot_hashes(spot++, guess, simulation));
    } else if (projection_.tables()[table].hashed) {
      state.add(projection_.hashes(table, simulation));
    }
  }
  return state.value();
}

Projection::Hashes Comparison::spot_hashes(std::size_t index, Guess& guess,
                                           const Simulation& simulation) {
  BlindSpot& spot = spots_[index];
  const std::optional<std::size_t> source = projection_.tables()[spot.table()].source;
  const bool taken = spot.whole() && (guess.takes == Guess::Takes::whole_tables || !source);
  const std::uint64_t revision = taken ? 0 : inspection::table_revision(simulation, *source);
  auto& known = guess.known[index];
  if (known && known->first == revision) {
    return known->second;
  }
  known.emplace(revision, Projection::Hashes{});
  if (taken) {
    const TableImage& table = guess.donors.front()->tables[spot.table()];
    known->second = detail::StateHash::of_table({table.keys, table.rows});
  } else if (const std::optional<TableView> own = projection_.view(spot.table(), simulation)) {
    known->second = guess.takes == Guess::Takes::still_parts
                        ? spot.filled_where_still(*own, guess.donors)
                        : spot.filled(*own, guess.donors, simulation);
  }
  return known->second;
}

}  // namespace reprise
