// From the screen to the world, over what one seat has been sent.

#include "matches/local_feed.hpp"
#include "reprise/picking.hpp"
#include "reprise/reprise.hpp"
#include "reprise/testing.hpp"
#include "session/interpolator.hpp"
#include "support/catch.hpp"

namespace reprise::test {
namespace {

using Picked = std::vector<ActorId>;

Game table_game() {
  Game game("table");
  game.bindings.move_and_look();
  return game;
}

/// By default it looks straight down from 10 m, so that on the ground a metre is 30 pixels, east
/// is right, and the origin is at (400, 300).
struct PickingTable {
  ActorId unit_at(Vec3 position) {
    return world.spawn({position}, Collider{Shape::sphere(1), {}, channel::pawn});
  }
  void draw() {
    replica = LocalFeed(match.simulation(), {}).update();
    list_poses(replica, scene);
  }
  std::optional<Pointing> under(ScreenPoint at) const {
    return pick(screen, at, scene, replica, options);
  }
  bool finds(ScreenPoint at, Vec3 point, ActorId actor = {}) const {
    const std::optional<Pointing> found = under(at);
    return found && found->actor == actor && distance(found->point, point) < 0.01_fx;
  }
  Picked within(ScreenPoint corner, ScreenPoint opposite) const {
    return pick_within(screen, corner, opposite, scene, replica, options);
  }

  TestMatch match{table_game()};
  World& world = match.world();
  Replica replica;
  std::vector<Pose> scene;
  ScreenView screen{{{0, 10, 0}, 0_deg, -90_deg, 90_deg}, 800, 600};
  PickOptions options;
};

}  // namespace

TEST_CASE_METHOD(PickingTable, "With nothing in the way, a pick lands on the ground plane") {
  CHECK(finds({400, 300}, {}));
  CHECK(finds({700, 150}, {10, 0, -5}));
  options.ground = 5;
  CHECK(finds({700, 150}, {5, 5, -2.5_fx}));
  options.reach = 4;
  CHECK_FALSE(under({400, 300}));
  options = {.ground = std::nullopt};
  CHECK_FALSE(under({400, 300}));
}

TEST_CASE_METHOD(PickingTable, "The sky and the horizon are nowhere") {
  screen.view.pitch = 0_deg;
  CHECK_FALSE(under({400, 100}));
  CHECK_FALSE(under({400, 300}));
  CHECK(finds({400, 600}, {0, 0, -10}));
}

TEST_CASE_METHOD(PickingTable, "A pick names the nearest actor, and scenery gives a point alone") {
  world.spawn_box({0, -3, 0}, {40, 2, 40});
  const ActorId low = unit_at({});
  const ActorId high = unit_at({0, 4, 0});
  draw();
  CHECK(finds({400, 300}, {0, 5, 0}, high));
  CHECK(finds({700, 300}, {12, -2, 0}));
  options.ignore = {high};
  CHECK(finds({400, 300}, {0, 1, 0}, low));
  options = {.selectable = [low](ActorId actor) { return actor == low; }};
  CHECK(finds({400, 300}, {0, 5, 0}));
  options = {.channels = channel::scenery};
  CHECK(finds({400, 300}, {0, -2, 0}));
}

TEST_CASE_METHOD(PickingTable, "A pick passes through what is not drawn, and out of a pawn") {
  unit_at(screen.view.position);
  world.set(unit_at({0, 6, 0}), Appearance{.hidden = true});
  world.spawn({{0, 4, 0}}, Collider::trigger(Shape::sphere(1)));
  draw();
  scene.push_back({ActorId{{999}}, {}});
  CHECK(finds({400, 300}, {}));
}

TEST_CASE_METHOD(PickingTable, "An actor is picked where it is drawn") {
  const ActorId unit = unit_at({8, 0, 8});
  draw();
  scene.front().transform.position = {};
  CHECK(finds({400, 300}, {0, 1, 0}, unit));
  CHECK(within({390, 290}, {410, 310}) == Picked{unit});
}

TEST_CASE_METHOD(PickingTable, "An actor with no collider is picked once it is given a radius") {
  const ActorId marker = world.spawn();
  world.spawn<SpawnPoint>({{0, 4, 0}});
  draw();
  CHECK(finds({400, 300}, {}));
  options.bare_radius = 0.5_fx;
  CHECK(finds({400, 300}, {0, 0.5_fx, 0}, marker));
  CHECK(within({0, 0}, {800, 600}) == Picked{marker});
}

TEST_CASE_METHOD(PickingTable, "A box selects the actors in it, from any corner, but no scenery") {
  world.spawn_box({}, {40, 1, 40});
  const ActorId west = unit_at({-5, 0, 0});
  const ActorId east = unit_at({5, 0, -5});
  unit_at({0, 20, 0});  // behind the camera
  unit_at({20, 0, 0});  // off the screen
  draw();
  CHECK(within({-900, -900}, {9000, 9000}) == Picked{west, east});
  CHECK(within({600, 100}, {500, 200}) == Picked{east});
  CHECK(within({500, 200}, {600, 400}).empty());
  options.reach = 12;
  CHECK(within({0, 0}, {800, 600}) == Picked{west});
}

TEST_CASE_METHOD(PickingTable, "A view with no perspective picks along parallel lines") {
  screen.orthographic_height = 60;
  const ActorId unit = unit_at({10, 5, -10});
  draw();
  CHECK(finds({500, 200}, {10, 6, -10}, unit));
  CHECK(finds({0, 600}, {-40, 0, 30}));
}

TEST_CASE_METHOD(PickingTable, "Picking undoes projecting, in any view and part of the screen") {
  screen.view = {{30, 25, 40}, 35_deg, -30_deg, 50_deg, {0.5_fx, 0.5_fx, 0.5_fx, 0.5_fx}};
  screen.orthographic_height = GENERATE(0.0, 40.0);
  const Vec3 point{4, 0, -3};
  CHECK(finds(to_screen(screen, point).value(), point));
  CHECK_FALSE(under({300, 450}));
  CHECK_FALSE(to_screen(screen, {60, 50, 80}));
}

TEST_CASE_METHOD(PickingTable, "A view that could not be drawn is refused, and NaN is nowhere") {
  CHECK_FALSE(under({std::nan(""), 300}));
  screen.view.field_of_view = 180_deg;
  CHECK_THROWS_WITH(under({}), contains("field_of_view"));
  screen.orthographic_height = -1;
  CHECK_THROWS_WITH(under({}), contains("orthographic_height"));
  screen.height = 0;
  CHECK_THROWS_AS(within({}, {}), InputError);
}

}  // namespace reprise::test
