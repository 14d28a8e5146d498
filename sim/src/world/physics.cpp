// The functions of physics.hpp.

#include "bodies/bodies.hpp"
#include "world/engine.hpp"

namespace reprise {

void Prop::construct(World& world, ActorId self) const {
  world.set<Collider>(self);
  world.set<Roll>(self);
  world.set<RigidBody>(self);
}

// Only now, so that a level that gives a radius alone gets a ball.
void Prop::begin_play(World& world, ActorId self) const {
  if (Collider collider = world.get<Collider>(self); collider.shape == Shape{}) {
    collider.shape = Shape::box({1, 1, 1});
    world.set(self, collider);
  }
}

void add_physics(Game& game, PhysicsOptions options) {
  game.add_class<Prop>();
  detail::Registry::edit(game).physics = std::make_shared<const detail::PhysicsEntry>(
      detail::PhysicsEntry{std::move(options), detail::make_bodies});
}

void apply_impulse(World& world, ActorId actor, Vec3 impulse, std::optional<Vec3> at) {
  if (detail::Dynamics* dynamics = detail::Engine::of(world).dynamics()) {
    dynamics->apply_impulse(actor, impulse, at);
  }
}

void apply_force(World& world, ActorId actor, Vec3 force, std::optional<Vec3> at) {
  if (detail::Dynamics* dynamics = detail::Engine::of(world).dynamics()) {
    dynamics->apply_force(actor, force, at);
  }
}

ActorId add_joint(World& world, Vec3 pivot, const Joint& joint) {
  detail::Dynamics* dynamics = detail::Engine::of(world).dynamics();
  if (dynamics == nullptr) {
    fail("add_joint needs a game that calls add_physics");
  }
  const ActorId actor = world.spawn({pivot}, joint);
  dynamics->fasten(actor);
  return actor;
}

}  // namespace reprise
