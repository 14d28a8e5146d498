#pragma once

#include "reprise/physics.hpp"
#include "stub_game.hpp"
#include "support/terrain.hpp"

namespace reprise::test {

/// A match with no players, on a map or none, whose walkers are steered by hand.
struct Site {
  static Game game() {
    Game made("site");
    made.bindings.move_and_look();
    made.components<Hull, Roll, Platform, SlopeLimit>();
    return made;
  }

  Site() : match(game()) {}
  explicit Site(const MapDraft& draft) : match(game(), {.levels = {level_on(draft)}}) {}

  World& world() { return match.world(); }
  ActorId box(Vec3 low, Vec3 high) { return world().spawn_box((low + high) / 2, high - low); }
  ActorId floor() { return box({-100, -1, -100}, {100, 0, 100}); }
  ActorId walker(Vec3 feet) { return world().spawn<Walker>({feet}); }
  Vec3 at(ActorId actor) { return world().position(actor); }
  bool grounded(ActorId actor) { return world().get<const Character>(actor).grounded; }
  /// Along the ground, or zero to stand.
  void head(ActorId actor, Vec3 way, bool jumps = false) {
    MoveIntent intent{{0, way == Vec3{} ? 0 : 1}, yaw_of(way)};
    intent.set(Button::jump, jumps);
    world().set(actor, intent);
  }
  void run(int ticks, const std::function<void()>& before_each) {
    for (int tick = 0; tick < ticks; ++tick) {
      before_each();
      match.step();
    }
  }

  TestMatch match;
};

/// Ground that runs along +X through these points, each an x and a y, and is 20 m wide.
inline MapDraft profile(const std::vector<Vec2>& points, Vec3 origin = {}) {
  MapDraft draft;
  for (std::size_t at = 1; at < points.size(); ++at) {
    const Vec3 from = origin + Vec3{points[at - 1].x, points[at - 1].y, 0};
    const Vec3 to = origin + Vec3{points[at].x, points[at].y, 0};
    const Vec3 side{0, 0, 10};
    add_quad(draft, {from - side, from + side, to + side, to - side});
  }
  return draft;
}

}  // namespace reprise::test
