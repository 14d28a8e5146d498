// Rigid bodies, which only level files bring. Soldiers push them, stand on them and shoot them.

#include <reprise/physics.hpp>

#include "arena.hpp"

namespace reprise::games::deathmatch {
namespace {

/// In newton seconds.
constexpr Fixed shot_impulse = 8;

Vec3 gravity_of(const World& world) { return {0, -world.setting(settings::gravity), 0}; }

void knock_prop(World& world, const ShotFired& shot) {
  if (world.is<Prop>(shot.target)) {
    apply_impulse(world, shot.target, normalized(shot.to - shot.from) * shot_impulse, shot.to);
  }
}

}  // namespace

void drop_fallen_props(World& world, Fixed lowest) {
  for (const ActorId prop : world.actors<Prop>()) {
    if (world.position(prop).y < lowest) {
      world.destroy(prop);
    }
  }
}

void add_props(Game& game) {
  add_physics(game, {.gravity = gravity_of, .only_in_levels = true});
  game.on<ShotFired>(knock_prop);
}

}  // namespace reprise::games::deathmatch
