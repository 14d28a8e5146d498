#pragma once

#include <map>
#include <optional>

#include "reprise/simulation.hpp"
#include "state/packed_rows.hpp"

namespace reprise::exploring {

/// A number of the match that has changed.
struct Reading {
  std::uint64_t probe = 0;
  std::optional<std::int64_t> was{};  ///< none if its row is new
  std::optional<std::int64_t> is{};   ///< none if its row is gone
  EntityId owner{};
  bool lasts = true;             ///< false for an event
  std::size_t most_values = 48;  ///< of its probe, that are worth telling apart
};

/// A probe is known by a hash of what it measures. Its lowest bit says whether that is the game's
/// own, and not the engine's.
constexpr bool is_games_own(std::uint64_t probe) { return (probe & 1U) != 0; }

/// Measures any game by its description: each field, sums over rows, how many rows
/// have each name or enumerator, the pattern of all its flags, events, `sometimes` conditions, the
/// seats and the clock.
class Probes {
 public:
  /// The simulation must outlive it.
  explicit Probes(const Simulation& simulation);

  /// Takes the state as it is now for the one to compare with.
  void begin();
  /// Call it after each tick.
  void hear_events();
  /// What has changed since the last look, and the events between. It lasts until the next call.
  const std::vector<Reading>& look();

 private:
  struct Gauge {
    /// None for no row, and for an item that is not in use.
    std::optional<std::int64_t> read(const std::byte* row) const;

    Leaf leaf;
    std::uint64_t probe = 0;
    std::optional<std::size_t> total{};
    unsigned dropped_bits = 0;
    bool is_flag = false;  ///< a boolean or an enum of the game's own
  };
  /// Over all rows, and all items of an array.
  struct Total {
    std::uint64_t probe = 0;
    std::vector<std::size_t> gauges{};
    bool by_value = false;  ///< counts each value, since adding them up would mean nothing
    bool stale = false;
  };
  struct Layout {
    std::uint64_t probe = 0;  ///< for its number of rows, or for an event's coming
    std::size_t row_size = 0;
    std::vector<Gauge> gauges{};
    std::vector<Total> totals{};
  };
  struct Table {
    std::size_t index = 0;
    bool of_entities = false;
    Layout layout;
    std::uint64_t revision = 0;
    TableImage seen{};
  };

  Layout layout_of(const Field& row, bool own, bool with_fields) const;
  void remember(Table& table) const;
  void compare(Table& table);
  void compare_rows(Layout& layout, EntityId owner, const std::byte* was, const std::byte* is);
  void compare_totals(Layout& layout, TableView was, TableView is);
  std::vector<std::int64_t> match_values() const;
  std::int64_t flag_pattern() const;

  const Simulation* simulation_;
  std::uint64_t game_;
  std::vector<Table> tables_;
  std::vector<Layout> events_;
  std::vector<std::int64_t> match_values_;
  std::int64_t flag_pattern_ = 0;
  bool flags_changed_ = false;
  std::vector<Reading> gathered_;
  std::vector<Reading> readings_;
};

}  // namespace reprise::exploring
