#pragma once

#include <set>
#include <tuple>

#include "parts/store.hpp"

namespace reprise::detail {

/// Who has the player index that is this row's number. It outlives levels.
struct RosterEntry {
  ControllerId controller;  ///< the latest; none if the index is free
  std::uint32_t order = 0;  ///< the id of its first controller
  Name asked_name;          ///< what `World::add_bot` was given
  SeatId seat = no_seat;
  bool waiting = false;  ///< its level has closed, and the mode has not added it again
};
REPRISE_NAMED(RosterEntry, "engine:roster", controller, order, asked_name, seat, waiting)

/// Gives each player one index for the whole match, and with it one name and colour.
///
/// A mode adds its players again on each level. One is known again by how it is added: at the same
/// seat, or as a bot of the same name or of none. Those alike in that come back in their old order.
class Roster {
 public:
  explicit Roster(Store& store);

  /// Gives the index that waits for this player, or else the lowest that is free.
  std::uint32_t enter(ControllerId player, SeatId seat, std::string_view asked_name);
  /// These two take a player that has entered on this level.
  std::uint32_t index_of(ControllerId player) const;
  void remove(ControllerId player);
  void remove_waiting(SeatId seat);
  /// Every player now waits for the next level.
  void hold_places();
  /// Puts back any `PlayerState::index` that game code has overwritten.
  void restore_indexes();

  void rebuild_caches();
  void check_state(const Require& require) const;
  void check_caches(const Require& require) const;

 private:
  /// Seat, name, order and index: in the order in which they are looked for.
  using Waiting = std::tuple<SeatId, Name, std::uint32_t, std::uint32_t>;

  static bool plays(const RosterEntry& entry) { return entry.controller && !entry.waiting; }
  Waiting waiting_at(std::uint32_t index) const;
  std::uint32_t free_index();
  void set_free(std::uint32_t index);

  Rows<RosterEntry> entries_;
  Rows<PlayerState> states_;
  const Rows<Controller> controllers_;
  std::set<Waiting> waiting_;
  std::uint32_t lowest_maybe_free_ = 0;
  std::uint64_t restored_states_ = 0;  ///< the revision whose indexes were last found right
};

}  // namespace reprise::detail
