#pragma once

#include <cmath>

#include "sim/stub_game.hpp"
#include "support/piles.hpp"
#include "support/terrain.hpp"

namespace reprise::test {

inline constexpr double gravity = 9.81;
inline constexpr Shape cube = Shape::box({1, 1, 1});
inline constexpr Shape ball = Shape::sphere(0.5_fx);
inline constexpr Vec3 far_out{5000, 100, -5000};

inline Fixed fixed_of(double value) {
  return Fixed::from_raw(std::llround(value * Fixed::raw_one));
}
inline double size_of(Vec3 v) {
  return std::hypot(v.x.to_double(), v.y.to_double(), v.z.to_double());
}

/// Within `most` on each axis.
inline Vec3 scatter(Random& random, Fixed most) {
  const Fixed x = random.between(-most, most);
  const Fixed y = random.between(-most, most);
  return {x, y, random.between(-most, most)};
}

/// A match with no players for experiments on bodies. Its places are given from its own origin.
struct Lab {
  explicit Lab(Vec3 centre = {}, Game game = physics_game(), const MatchSetup& setup = {})
      : origin(centre), match(std::move(game), setup) {}

  World& world() { return match.world(); }
  ActorId box(Vec3 low, Vec3 high) {
    return world().spawn_box(origin + ((low + high) / 2), high - low);
  }
  ActorId floor() { return box({-200, -1, -200}, {200, 0, 200}); }
  ActorId prop(Shape shape, Vec3 place, const RigidBody& given = {}) {
    return world().spawn<Prop>({origin + place}, Collider{shape}, given);
  }
  Vec3 at(ActorId actor) { return world().position(actor) - origin; }
  double height(ActorId actor) { return at(actor).y.to_double(); }
  RigidBody& body(ActorId actor) { return world().get<RigidBody>(actor); }
  double speed(ActorId actor) { return size_of(body(actor).velocity); }
  /// Calls `after_each` once a tick has been played.
  template <class Look>
  void run(int ticks, Look after_each) {
    for (int tick = 0; tick < ticks; ++tick) {
      match.step();
      after_each();
    }
  }

  Vec3 origin;
  TestMatch match;
};

}  // namespace reprise::test
