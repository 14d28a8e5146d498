#pragma once

#include "game/form.hpp"
#include "parts/require.hpp"
#include "reprise/game.hpp"

namespace reprise::detail {

class Controllers;

/// All in which versions of the engine's rules differ. The parts ask this and never for a version,
/// so a change of behaviour is a function here, with the old behaviour in `rules/rules1.cpp`.
class Rules {
 public:
  virtual ~Rules() = default;

  /// Calls `Controllers::tick`, with these rules' way to give a player its turn.
  virtual void tick_controllers(Controllers& controllers) = 0;

  virtual void move_characters() = 0;
  /// These come once an actor has been moved or turned, but not as a character, or given a
  /// `Collider`.
  virtual void actor_moved(ActorId actor, const Posture& before, bool teleported) = 0;
  virtual void collider_changed(ActorId actor, const Collider& before) = 0;

  /// Gives a new player its index. `asked_name` is what `World::add_bot` was given.
  virtual std::uint32_t player_added(ControllerId player, std::string_view asked_name) = 0;
  virtual void player_removed(ControllerId player) = 0;
  virtual void seat_left(SeatId seat) = 0;
  /// Comes once the level's rows have gone.
  virtual void level_closed() = 0;

  /// What `World::set` stores when game code gives it `value` for a controller.
  virtual Controller to_store(ControllerId controller, const Controller& value) = 0;
  virtual PlayerState to_store(ControllerId controller, const PlayerState& value) = 0;
  /// Comes after the last of a tick's game code, which may have written through a reference.
  virtual void close_tick() = 0;

  virtual void rebuild_caches() = 0;
  virtual void check_state(const Require& require) const = 0;
  virtual void check_caches(const Require& require) const = 0;
};

}  // namespace reprise::detail
