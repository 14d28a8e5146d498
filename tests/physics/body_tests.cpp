// What bodies do among the rest of a match: scenery, maps, characters, queries and events.

#include "lab.hpp"
#include "sim/site.hpp"

namespace reprise::test {
namespace {

TEST_CASE("every shape comes to rest on a box and on a map, and sleeps") {
  const bool on_map = GENERATE(false, true);
  Lab lab(
      {}, physics_game(),
      on_map ? MatchSetup{.levels = {level_on(profile({{-9, 0}, {0, 0}, {9, 0}}))}} : MatchSetup{});
  if (!on_map) {
    lab.floor();
  }
  const auto drop = [&](Fixed z, Shape shape, const auto&... more) {
    return lab.world().spawn<Prop>({{0, 2, z}, 20_deg, 10_deg}, Collider{shape},
                                   RigidBody{.spin_damping = 1}, more...);
  };
  const Hull wedge{{{-1, -0.25_fx, -1},
                    {1, -0.25_fx, -1},
                    {0, -0.25_fx, -1},
                    {-1, -0.25_fx, 1},
                    {1, -0.25_fx, 1},
                    {0, 0.5_fx, 0}}};
  const Shape leg = Shape::capsule(0.1_fx, 1);
  const Compound legs{{{leg, {-0.8_fx, -0.4_fx, -0.8_fx}},
                       {leg, {0.8_fx, -0.4_fx, -0.8_fx}},
                       {leg, {0, -0.4_fx, 0.8_fx}}}};
  const std::pair<ActorId, Fixed> resting[] = {
      {drop(-8, cube), 0.5_fx},
      {drop(-6, ball), 0.5_fx},
      {drop(-3, Shape::capsule(0.25_fx, 1.5_fx)), 0.25_fx},
      {drop(1, cube, wedge), 0.25_fx},
      {drop(4, Shape::box({2, 0.2_fx, 2}), legs), 0.9_fx},
      {drop(7, {{0.4_fx, 0.1_fx, 0.4_fx}, 0.1_fx}), 0.2_fx}};
  lab.match.step(20s);
  for (const auto& [body, height] : resting) {
    INFO(body << " is at " << lab.at(body));
    CHECK(abs(lab.at(body).y - height) < 0.002_fx);
    CHECK(lab.body(body).asleep);
  }
}

TEST_CASE("a body glides over the seams of a floor, of boxes or of triangles") {
  const bool on_map = GENERATE(false, true);
  std::vector<Vec2> points;
  for (int x = -2; x < 70; ++x) {
    points.push_back({x, 0});
  }
  Lab lab({}, physics_game(),
          on_map ? MatchSetup{.levels = {level_on(profile(points))}} : MatchSetup{});
  for (int x = -2; x < 70 && !on_map; ++x) {
    lab.box({x, -1, -9}, {x + 1, 0, 0.2_fx});
    lab.box({x, -1, 0.2_fx}, {x + 1, 0, 9});
  }
  const Fixed speed = GENERATE(0.5_fx, Fixed(4), Fixed(30));
  const Shape shape = GENERATE(as<Shape>(), cube, ball, Shape{{0, 0, 1}, 0.5_fx});
  const ActorId puck = lab.prop(shape, {0, 0.5_fx, 0}, {.velocity = {speed, 0, 0}, .friction = 0});
  lab.run(120, [&] { REQUIRE(abs(lab.at(puck).y - 0.5_fx) < 0.002_fx); });
  CHECK(lab.body(puck).velocity.x > speed * 0.995_fx);
}

TEST_CASE("no body falls through rough hills") {
  const std::uint64_t seed = GENERATE(1U, 2U);
  const Terrain hills({.seed = seed, .cells = 16, .origin = far_out});
  Lab lab({}, physics_game(), {.levels = {level_on(hills.draft())}});
  Random random(seed);
  const Shape shapes[] = {Shape::box({0.3_fx, 0.2_fx, 0.9_fx}), Shape::sphere(0.1_fx),
                          Shape::capsule(0.15_fx, 1), cube};
  for (int index = 0; index < 20; ++index) {
    const Vec3 place = hills.somewhere(random) + Vec3{0, 6, 0};
    lab.prop(shapes[index % 4], place, {.velocity = scatter(random, 15) - Vec3{0, 30, 0}});
  }
  lab.run(300, [&] {
    lab.world().each<const RigidBody>([&](ActorId body, const RigidBody& /*own*/) {
      if (lab.at(body).y < hills.height_at(lab.at(body))) {
        FAIL(body << " is under the ground at " << lab.at(body));
      }
    });
  });
}

TEST_CASE("forces, impulses and damping act as their units say") {
  Lab lab({}, physics_game(60, 0));
  const ActorId pushed = lab.prop(cube, {}, {.mass = 4});
  const ActorId twisted = lab.prop(cube, {0, 5, 0}, {.mass = 6});
  const ActorId damped =
      lab.prop(cube, {0, 10, 0},
               {.velocity = {1, 0, 0}, .spin = {0, 1, 0}, .damping = 1, .spin_damping = 2});
  apply_impulse(lab.world(), pushed, {0, 0, 8});
  apply_impulse(lab.world(), lab.box({9, 9, 9}, {10, 10, 10}), {0, 0, 8});
  for (int tick = 0; tick < 60; ++tick) {
    apply_force(lab.world(), pushed, {12, 0, 0});
    apply_force(lab.world(), twisted, {0, 0, -1}, lab.at(twisted) + Vec3{2, 0, 0});
    lab.body(twisted).force.z += 1;
    lab.match.step();
  }
  CHECK(distance(lab.body(pushed).velocity, {3, 0, 2}) < 0.001_fx);
  CHECK(distance(lab.body(twisted).spin, {0, 2, 0}) < 0.002_fx);
  CHECK(abs(lab.world().get<Transform>(twisted).yaw.degrees() - 57.5_fx) < 0.2_fx);
  CHECK(std::abs(lab.speed(damped) - std::exp(-1)) < 0.002);
  CHECK(std::abs(size_of(lab.body(damped).spin) - std::exp(-2)) < 0.002);
  lab.match.step(10);
  CHECK(distance(lab.body(pushed).velocity, {3, 0, 2}) < 0.001_fx);
}

TEST_CASE("locked axes keep bodies in a plane, whatever strikes them") {
  Lab lab;
  lab.floor();
  RigidBody planar{.spin = {1, 2, 3}, .lock_move = {.z = true}, .lock_turn = {true, true}};
  const ActorId box = lab.prop(cube, {0, 1, 0}, planar);
  lab.prop(ball, {0.4_fx, 3, 0.4_fx}, {.mass = 5});
  lab.prop(ball, {-3, 1, 3}, {.velocity = {9, 0, -9}});
  Fixed most_roll;
  lab.run(200, [&] {
    REQUIRE(lab.at(box).z == 0);
    REQUIRE(facing_of(lab.world(), box).forward == Vec3{0, 0, -1});
    most_roll = max(most_roll, abs(lab.world().get<Roll>(box).angle.degrees()));
  });
  CHECK(most_roll > 30);
}

TEST_CASE("channels say what a body meets, and a trigger feels its true shape") {
  Lab lab;
  lab.floor();
  const ActorId shelf = lab.box({-3, 4, -3}, {3, 4.2_fx, 3});
  lab.world().set(shelf, Collider{Shape::box({6, 0.2_fx, 6}), {}, channel::game(0), channel::none});
  const ActorId zone = lab.world().spawn({{2, 2, 2}}, Collider::trigger(cube, channel::scenery));
  const ActorId held = lab.prop(cube, {-2, 6, -2});
  // It is only as it lies, at 45 degrees, that it misses the second.
  lab.world().spawn({{2, 2, 0}}, Collider::trigger(Shape::sphere(0.2_fx), channel::scenery));
  const ActorId ghost = lab.world().spawn<Prop>(
      {{1, 6, 1}, -45_deg},
      Collider{Shape::box({4, 0.2_fx, 0.2_fx}), {}, channel::scenery, channel::scenery});
  lab.match.step(2s);
  CHECK(lab.at(held).y > 4.6_fx);
  CHECK(lab.at(ghost).y < 0.2_fx);
  const std::vector<OverlapBegan> began = lab.match.events<OverlapBegan>();
  REQUIRE(began.size() == 1);
  CHECK(began[0].first == zone);
  CHECK(lab.match.events<OverlapEnded>().size() == 1);
}

TEST_CASE("an impact is reported once, with its impulse") {
  Lab lab({}, physics_game(60, 0));
  const ActorId wall = lab.box({3, -5, -5}, {4, 5, 5});
  const ActorId thrown =
      lab.prop(GENERATE(as<Shape>(), cube, ball), {},
               {.mass = 3, .velocity = {10, 0, 0}, .restitution = 0.5_fx, .reports_impacts = true});
  lab.prop(ball, {0, 3, 0}, {.velocity = {10, 0, 0}});
  lab.match.step(1s);
  const std::vector<Impact> impacts = lab.match.events<Impact>();
  REQUIRE(impacts.size() == 1);
  CHECK((impacts[0].actor == thrown && impacts[0].other == wall));
  CHECK(abs(impacts[0].impulse - 45) < 0.5_fx);
  CHECK(impacts[0].speed == 10);
  CHECK(impacts[0].normal == Vec3{-1, 0, 0});
  CHECK(distance(impacts[0].point, {3, 0, 0}) < 0.05_fx);
}

TEST_CASE("a stack sleeps as one, writes nothing while it does, and wakes to any change") {
  Lab lab;
  lab.floor();
  const ActorId table = lab.box({-1, 0, -1}, {1, 1, 1});
  const ActorId lower = lab.prop(cube, {0, 1.5_fx, 0});
  lab.prop(cube, {0, 2.5_fx, 0});
  const ActorId top = lab.prop(cube, {0, 3.5_fx, 0});
  lab.match.step(2s);
  REQUIRE(lab.body(top).asleep);
  const Vec3 rested = lab.at(top);
  lab.match.step(1s);
  REQUIRE(lab.at(top) == rested);

  SECTION("what it stands on is destroyed") {
    lab.world().destroy(GENERATE(0, 1) == 0 ? table : lower);
  }
  SECTION("or is put elsewhere") { lab.world().teleport(table, {9, 0.5_fx, 0}); }
  SECTION("or shrinks") {
    lab.world().set(table, Collider{Shape::box({2, 0.1_fx, 2}), {0, -0.45_fx, 0}});
  }
  SECTION("its lowest is given a velocity") { lab.body(lower).velocity.x = 20; }
  SECTION("or is struck") { lab.prop(ball, {-5, 1.6_fx, 0}, {.mass = 9, .velocity = {40, 0, 0}}); }
  lab.match.step(6s);
  CHECK(lab.at(top).y < rested.y - 0.8_fx);
}

TEST_CASE("kinematic bodies, platforms and scenery that code moves all carry what lies on them") {
  Lab lab;
  const ActorId deck = lab.box({-3, -1, -3}, {3, 0, 3});
  const ActorId load = lab.prop(cube, {0, 0.5_fx, 0});
  lab.match.step(1s);
  REQUIRE(lab.body(load).asleep);
  const int way = GENERATE(0, 1, 2);
  if (way == 0) {
    lab.world().set(deck, RigidBody{.velocity = {1, 0.5_fx, 0}, .kind = BodyKind::kinematic});
  } else if (way == 1) {
    lab.world().set(deck, Platform{{4, 2, 0}, 4, 0});
  }
  Game game = physics_game();
  game.system(
      [&](World& world) { world.move(deck, world.position(deck) + (Vec3{1, 0.5_fx, 0} / 60)); });
  Lab driven({}, game);
  driven.box({-3, -1, -3}, {3, 0, 3});
  driven.prop(cube, {0, 0.5_fx, 0});
  Lab& used = way == 2 ? driven : lab;
  used.match.step(3s);
  CHECK(distance(used.at(deck), {3, 1, 0}) < 0.01_fx);
  CHECK(distance(used.at(load), {2.93_fx, 2, 0}) < 0.03_fx);
}

TEST_CASE("a fixed body lends its friction and its bounce to scenery") {
  Lab lab;
  lab.world().set(lab.floor(), RigidBody{.friction = 0, .restitution = 1, .kind = BodyKind::fixed});
  const ActorId box = lab.prop(cube, {0, 2.5_fx, 0}, {.velocity = {2, 0, 0}});
  lab.match.step(76);
  CHECK(lab.at(box).y > 2.4_fx);
  CHECK(abs(lab.body(box).velocity.x - 2) < 0.01_fx);
}

TEST_CASE("rays meet a body as it lies") {
  Lab lab({}, physics_game(60, 0));
  const auto depth_at = [&](Fixed x) {
    const std::optional<RayHit> hit = lab.world().raycast({{x, 5, 0}, {0, -1, 0}, 9});
    return hit ? hit->point.y : -9;
  };
  const ActorId body = lab.prop(cube, {}, {.spin = {0, 0, 0.7854_fx}});
  lab.match.step(1s);
  CHECK(abs(depth_at(0.2_fx) - 0.507_fx) < 0.002_fx);
  lab.world().set(body, Collider{Shape::capsule(0.5_fx, 4)});
  lab.world().set(body, Roll{90_deg});
  CHECK(abs(depth_at(1.2_fx) - 0.5_fx) < 0.02_fx);
  CHECK(abs(depth_at(-1.8_fx) - 0.4_fx) < 0.02_fx);
  CHECK(depth_at(2.1_fx) == -9);
  lab.world().set(body, Compound{{{cube, {2, -3, 0}}}});
  CHECK(abs(depth_at(3) - 2.5_fx) < 0.002_fx);
  CHECK(lab.world().overlap({3, 2, 0}, Shape::sphere(0.1_fx)).size() == 1);
  CHECK(lab.world().overlap({1.5_fx, 1.5_fx, 0}, Shape::sphere(0.1_fx)).empty());
}

struct Yard : Lab {
  Yard() { floor(); }
  ActorId walker(Vec3 feet, Vec3 way = {}) {
    const ActorId actor = world().spawn<Walker>({feet, yaw_of(way)});
    world().set(actor, MoveIntent{{0, way == Vec3{} ? 0 : 1}, yaw_of(way)});
    return actor;
  }
};

TEST_CASE("a character pushes what is light, and is stopped by what is heavy") {
  Yard yard;
  const Fixed mass = GENERATE(2, 30, 500);
  const ActorId crate =
      yard.prop(GENERATE(as<Shape>(), cube, Shape::box({1, 1, 3})), {2, 0.5_fx, 0}, {.mass = mass});
  yard.match.step(1s);
  const ActorId walker = yard.walker({}, {1, 0, 0});
  yard.match.step(3s);
  INFO(mass << " kg got to " << yard.at(crate));
  CHECK((mass > 100 ? yard.at(crate).x < 2.01_fx : yard.at(crate).x > 9));
  CHECK(abs(yard.at(crate).x - yard.at(walker).x - 1) < 0.2_fx);
  CHECK(facing_of(yard.world(), crate).up.y > 0.99_fx);
}

TEST_CASE("a character stands on a body, rides it, weighs on it and stops it") {
  Yard yard;
  SECTION("a light box holds still under it") {
    const ActorId box = yard.prop(cube, {0, 0.5_fx, 0});
    const ActorId walker = yard.walker({0.3_fx, 1.5_fx, 0.2_fx});
    yard.match.step(5s);
    CHECK(distance(yard.at(walker), {0.3_fx, 1, 0.2_fx}) < 0.01_fx);
    CHECK(distance(yard.at(box), {0, 0.5_fx, 0}) < 0.01_fx);
    CHECK(yard.world().get<const Character>(walker).grounded);
  }
  SECTION("a raft carries it") {
    const ActorId raft =
        yard.prop(Shape::box({4, 1, 4}), {0, 0.5_fx, 0}, {.mass = 200, .friction = 0});
    const ActorId walker = yard.walker({1, 1, 0});
    yard.match.step(10);
    yard.body(raft).velocity = {0, 0, 2};
    yard.body(raft).spin = {0, 0.7854_fx, 0};
    yard.match.step(2s);
    CHECK(distance(yard.at(walker), {0, 1, 3}) < 0.02_fx);
  }
  SECTION("a see-saw tips") {
    const ActorId plank = yard.prop(Shape::box({6, 0.1_fx, 1}), {0, 0.6_fx, 0}, {.mass = 30});
    add_joint(yard.world(), {0, 0.6_fx, 0},
              {.kind = JointKind::hinge, .first = plank, .axis = {0, 0, 1}});
    const ActorId load = yard.prop(cube, {-2, 1.15_fx, 0}, {.mass = 20});
    const ActorId walker = yard.walker({2.5_fx, 0.65_fx, 0});
    yard.match.step(20);
    CHECK(yard.at(walker).y < 0.25_fx);
    CHECK(yard.at(load).y > 1.5_fx);
  }
  SECTION("a crate that slides into it stops") {
    const ActorId walker = yard.walker({});
    const ActorId crate = yard.prop(Shape::box({2, 2, 2}), {-5, 1, 0}, {.velocity = {20, 0, 0}});
    yard.match.step(2s);
    CHECK(yard.at(crate).x < -1.3_fx);
    CHECK(length(yard.at(walker)) < 0.05_fx);
  }
}

}  // namespace
}  // namespace reprise::test
