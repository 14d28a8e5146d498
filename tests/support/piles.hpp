#pragma once

// Scenes of rigid bodies for tests and benchmarks, the same on every platform.

#include "reprise/physics.hpp"
#include "reprise/reprise.hpp"

namespace reprise::test {

inline Game physics_game(int tick_rate = 60, Fixed gravity = 9.81_fx) {
  Game game("bodies");
  game.tick_rate = tick_rate;
  game.bindings.move_and_look();
  game.components<Platform>();
  add_physics(game,
              {.gravity = [gravity](const World& /*world*/) { return Vec3{0, -gravity, 0}; }});
  return game;
}

/// Cubes, balls and capsules of about a metre, about to fall in four layers into a pit that just
/// holds one.
inline void build_pile(World& world, int bodies, bool can_sleep = false, Vec3 origin = {}) {
  int across = 1;
  while (4 * across * across < bodies) {
    ++across;
  }
  const Fixed half = across * 0.75_fx;
  const Fixed width = 2 * (half + 1);
  world.spawn_box(origin + Vec3{0, -0.5_fx, 0}, {width, 1, width});
  for (const Fixed side : {-half - 0.5_fx, half + 0.5_fx}) {
    world.spawn_box(origin + Vec3{side, 5, 0}, {1, 10, width});
    world.spawn_box(origin + Vec3{0, 5, side}, {width, 10, 1});
  }
  const Shape shapes[] = {Shape::box({1, 1, 1}), Shape::sphere(0.5_fx),
                          Shape::capsule(0.35_fx, 1.3_fx)};
  const Fixed masses[] = {1000, 524, 410};
  for (int body = 0; body < bodies; ++body) {
    const int layer = body / (across * across);
    const Fixed shift = (layer % 2 == 1 ? 0.95_fx : 0.55_fx) - half;
    const Vec3 cell{body % across, layer, body / across % across};
    world.spawn<Prop>({origin + (cell * 1.5_fx) + Vec3{shift, 1, shift}},
                      Collider{shapes[body % 3]},
                      RigidBody{.mass = masses[body % 3], .can_sleep = can_sleep});
  }
}

}  // namespace reprise::test
