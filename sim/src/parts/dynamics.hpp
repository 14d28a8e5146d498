#pragma once

#include "game/sketch.hpp"
#include "parts/event_log.hpp"
#include "parts/rules.hpp"
#include "parts/space.hpp"

namespace reprise::detail {

struct DynamicsContext {
  World& world;
  Store& store;
  const PhysicsOptions& options;
  Entities& entities;
  Space& space;
  EventLog& events;
  Rules& rules;
};

/// Moves a match's rigid bodies. The engine has one only if the match can have them.
class Dynamics {
 public:
  virtual ~Dynamics() = default;

  /// Comes once a level's actors have begun play. Rejects a body or a joint that is wrong.
  virtual void open_level() = 0;
  virtual void open_tick() = 0;
  virtual void step() = 0;

  /// Comes before and after game code changes an actor's place or shape.
  virtual void wake_around(ActorId actor) = 0;
  virtual void actor_moved(ActorId actor, const Posture& before, bool teleported) = 0;
  /// Comes before their rows go.
  virtual void drop_destroyed() = 0;

  /// As in physics.hpp. `fasten` is for `add_joint`.
  virtual void apply_impulse(ActorId actor, Vec3 impulse, std::optional<Vec3> at) = 0;
  virtual void apply_force(ActorId actor, Vec3 force, std::optional<Vec3> at) = 0;
  virtual void fasten(ActorId joint) = 0;

  /// Between ticks: each point at which bodies press, and which way.
  virtual void sketch_contacts(Sketch& sketch) = 0;

  virtual void check_state(const Require& require) const = 0;
};

}  // namespace reprise::detail
