#pragma once

#include "parts/actors.hpp"
#include "parts/controllers.hpp"

namespace reprise::detail {

/// Who is playing: a player's state, controller and pawn as one, and what a seat's joining, leaving
/// or dropping does to them.
class Players {
 public:
  Players(World& world, Store& store, const MatchConfig& config, const Layout& layout,
          Entities& entities, Seats& seats, Possessions& possessions, Actors& actors,
          Controllers& controllers, Rules& rules);

  void apply(std::span<const SeatChange> changes);
  /// Has the mode add a new level's players.
  void populate_level();

  // As `World` documents them

  ControllerId add_player(SeatId seat);
  ControllerId add_bot(std::string_view name);
  void remove(ControllerId controller);
  ActorId restart(ControllerId controller);
  ControllerId player_at(SeatId seat) const;
  PlayerState& overwrite(EntityId entity, const PlayerState& value);

 private:
  void apply(const SeatChange& change, const SeatChange* next);
  ControllerId add(Name type, SeatId seat, std::string_view name);
  void join(SeatId seat, const std::string& name, const SeatChange* next);
  void set_user(const SeatChange& change);
  void leave(SeatId seat);
  void forfeit(SeatId seat);
  /// With no `pawn_died`.
  void destroy_pawn(ControllerId controller);

  World& world_;
  const MatchConfig& config_;
  const Layout& layout_;
  Entities& entities_;
  Seats& seats_;
  Possessions& possessions_;
  Actors& actors_;
  Controllers& controllers_;
  Rules& rules_;
  const Rows<Controller> controller_states_;
  const Rows<Transform> transforms_;
  Rows<Steer> steers_;
  Rows<PlayerState> states_;
  Table* users_;  ///< null unless the game keeps them
};

}  // namespace reprise::detail
