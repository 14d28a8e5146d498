#pragma once

// What a search has seen, and the states to which it can return.
//
// A *fact* is one value of one probe. A *cell* is a fact in some context, such as a place, and
// keeps the best *stop* at which that was seen. A fact that few legs come upon is a promising one.

#include <array>
#include <deque>
#include <optional>
#include <unordered_map>

#include "codec/bytes.hpp"
#include "exploring/leg.hpp"
#include "exploring/probes.hpp"
#include "reprise/math/random.hpp"

namespace reprise::exploring {

/// A number's sign, size and first four bits. It rises with the number.
std::int64_t roughly(std::int64_t value);

struct Fact {
  std::uint64_t id() const;
  bool covers(std::int64_t number) const { return (rough ? roughly(number) : number) == value; }

  std::uint64_t probe = 0;  ///< 0 for the fact that always holds
  std::int64_t value = 0;
  bool rough = false;
  bool lasts = true;
};

/// A claim to a cell.
struct Sighting {
  Fact fact;
  std::uint64_t context = 0;
  std::int64_t cost = 0;  ///< the lowest wins
  SeatId lead = 0;        ///< whose doing it was
};

using StopId = std::uint32_t;

/// Where a leg ended.
struct Stop {
  std::size_t origin = 0;
  std::optional<StopId> previous{};
  Leg leg{};
  Bytes state{};  ///< packed and zipped; it goes with the last cell that has this stop
  std::uint32_t unzipped_size = 0;
  std::uint32_t cells = 0;
  Tick recorded_ticks = 0;  ///< how many of the first followed a replay
};

class Archive {
 public:
  /// Past half of this it takes only new facts, and past all of it nothing.
  static constexpr std::size_t most_bytes = std::size_t{1} << 30U;

  /// A probe's first values are each a fact, and later ones share rough facts.
  Fact fact_for(const Reading& reading) const;
  /// Whether a probe has shown only a few values, as a flag or a phase does.
  bool has_few_values(std::uint64_t probe) const;

  /// Takes the cell if it is new, or costs less than before. With no stop, it only notes the cost.
  bool claim(const Sighting& sighting, std::optional<StopId> stop = std::nullopt);
  /// Keeps a stop if any of the sightings made there wins its cell.
  void add(Stop stop, std::span<const Sighting> sightings);
  /// So many more legs have come upon the fact of this id.
  void count_visits(std::uint64_t fact, std::uint32_t legs);

  struct Choice {
    StopId stop = 0;
    Fact fact;
    SeatId lead = 0;
    std::uint32_t earlier_choices = 0;  ///< of this cell
  };
  /// Where to go on from. There must be some cell.
  Choice choose(Random& random);

  const Stop& stop(StopId id) const { return stops_[id]; }
  std::size_t cells() const { return cells_.size(); }

 private:
  struct Cell {
    std::int64_t cost = 0;
    std::optional<StopId> stop{};
    std::uint32_t choices = 0;
    SeatId lead = 0;
  };
  struct KnownFact {
    /// The lower, the more it deserves a leg.
    double wear() const {
      return static_cast<double>(visits) + (static_cast<double>(choices) / 16);
    }

    Fact fact;
    std::uint64_t visits = 0;  ///< by legs that came upon it
    std::uint64_t choices = 0;
    std::vector<std::size_t> cells{};
  };
  /// Items in the order of their coming, which can also be found by a hash.
  template <class Item>
  struct Indexed : std::vector<Item> {
    const Item* find(std::uint64_t hash) const {
      const auto found = places.find(hash);
      return found == places.end() ? nullptr : &(*this)[found->second];
    }
    /// Adds a blank one if need be.
    std::size_t place_of(std::uint64_t hash) {
      const auto [found, added] = places.try_emplace(hash, this->size());
      if (added) {
        this->emplace_back();
      }
      return found->second;
    }
    std::unordered_map<std::uint64_t, std::size_t> places;
  };

  bool has_room_in(const KnownFact* fact) const;
  void release(StopId id);
  KnownFact& choose_fact(Random& random);

  Indexed<std::vector<std::size_t>> probes_;              ///< the facts of each
  std::array<std::vector<std::size_t>, 3> probe_groups_;  ///< places in `probes_`, by `ProbeGroup`
  Indexed<KnownFact> facts_;
  Indexed<Cell> cells_;
  std::deque<Stop> stops_;
  std::size_t bytes_ = 0;
};

}  // namespace reprise::exploring
