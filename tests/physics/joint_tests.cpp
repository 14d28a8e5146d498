// Joints and vehicles.

#include "lab.hpp"

namespace reprise::test {
namespace {

TEST_CASE("a fixed joint holds a beam out from a wall, and two bodies as one") {
  Lab lab(GENERATE(Vec3{}, far_out));
  const ActorId beam = lab.prop(Shape::box({4, 0.2_fx, 0.2_fx}), {2, 0, 0}, {.mass = 20});
  const ActorId lamp =
      lab.world().spawn<Prop>({lab.origin + Vec3{4, 0, 0}, 30_deg, 40_deg}, RigidBody{.mass = 5});
  add_joint(lab.world(), lab.origin, {.kind = JointKind::fixed, .first = beam});
  add_joint(lab.world(), lab.origin + Vec3{4, 0, 0},
            {.kind = JointKind::fixed, .first = lamp, .second = beam});
  lab.match.step(5s);
  CHECK(distance(lab.at(lamp), {4, 0, 0}) < 0.02_fx);
  CHECK(distance(facing_of(lab.world(), lamp).forward, forward(30_deg, 40_deg)) < 0.01_fx);
  CHECK(lab.body(lamp).asleep);
}

TEST_CASE("a chain of ball joints swings without parting, and loses energy") {
  Lab lab;
  ActorId last;
  for (int link = 0; link < 10; ++link) {
    const ActorId next = lab.prop({{0.2_fx, 0, 0}, 0.05_fx}, {0.25_fx + (link * 0.5_fx), 0, 0},
                                  {.mass = link == 9 ? 10 : 1});
    add_joint(lab.world(), {link * 0.5_fx, 0, 0}, {.first = next, .second = last});
    last = next;
  }
  Fixed longest;
  lab.run(900, [&] {
    longest = max(longest, length(lab.at(last)));
    REQUIRE(lab.at(last).y < 0.3_fx);
  });
  CHECK(longest < 4.75_fx * 1.05_fx);
}

TEST_CASE("a rope holds at its length, and a rod either way") {
  Lab lab;
  const Fixed slack = GENERATE(0, 1, 3);
  const ActorId weight = lab.prop(ball, {0, 3, 0});
  add_joint(lab.world(), {0, 3, 0},
            {.kind = JointKind::distance, .first = weight, .span = {0, -3, 0}, .slack = slack});
  lab.match.step(3s);
  CHECK(abs(lab.at(weight).y - (slack == 3 ? -3 : 3 - slack)) < 0.005_fx);
}

TEST_CASE("a sleeping body wakes for any change that could move it") {
  Lab lab;
  const ActorId anchor = lab.prop(cube, {0, 5, 0}, {.kind = BodyKind::kinematic});
  const ActorId load = lab.prop(cube, {2, 5, 0});
  const auto join = [&](Joint joint) {
    joint.first = load;
    joint.second = anchor;
    return add_joint(lab.world(), {0, 5, 0}, joint);
  };
  std::function<void()> change;
  SECTION("its gravity") {
    lab.body(load).gravity_scale = 0;
    change = [&] { lab.body(load).gravity_scale = 1; };
  }
  SECTION("its locks") {
    lab.body(load).lock_move.y = true;
    change = [&] { lab.body(load).lock_move = {}; };
  }
  SECTION("its brake") {
    const ActorId hinge = join({.kind = JointKind::hinge, .axis = {0, 0, 1}, .motor_torque = 500});
    change = [&, hinge] { lab.world().get<Joint>(hinge).motor_torque = 0; };
  }
  SECTION("the place of what it is jointed to") {
    join({.kind = JointKind::fixed});
    change = [&] { lab.world().teleport(anchor, {0, 3, 0}); };
  }
  lab.match.step(2s);
  REQUIRE(lab.body(load).asleep);
  change();
  lab.match.step(1s);
  CHECK(lab.height(load) < 4.5);
}

TEST_CASE("a joint refuses limits that wrap, and new bodies once it is fastened") {
  Lab lab;
  const ActorId door = lab.prop(cube, {});
  const auto hinge = [&](Angle low, Angle high) {
    return add_joint(
        lab.world(), {},
        {.kind = JointKind::hinge, .first = door, .limited = true, .low = low, .high = high});
  };
  SECTION("limits") {
    CHECK_THROWS_WITH(hinge(0_deg, GENERATE(270_deg, 360_deg)), contains("from -180 to 180"));
  }
  SECTION("bodies") {
    lab.world().get<Joint>(hinge(0_deg, 180_deg)).second = lab.prop(cube, {3, 0, 0});
    CHECK_THROWS_WITH(lab.match.step(), contains("kind or bodies were changed"));
  }
}

TEST_CASE("wheels do not stand on what is jointed to their own car") {
  Lab lab;
  const ActorId floor = lab.floor();
  Chassis chassis;
  for (const Vec3 mount : {Vec3{1, 0, 1}, Vec3{-1, 0, 1}, Vec3{1, 0, -1}, Vec3{-1, 0, -1}}) {
    chassis.wheels.push_back({mount});
  }
  const ActorId car = lab.prop(Shape::box({1.8_fx, 0.5_fx, 4}), {0, 1, 0}, {.mass = 1000});
  lab.world().set(car, chassis);
  const ActorId bar = lab.prop(Shape::box({3, 0.1_fx, 0.3_fx}), {0, 0.8_fx, -1}, {.mass = 20});
  add_joint(lab.world(), {0, 0.8_fx, -1}, {.kind = JointKind::fixed, .first = bar, .second = car});
  lab.match.step(3s);
  CHECK(lab.speed(car) < 0.1);
  CHECK(lab.world().get<Chassis>(car).ground[2] == floor);
}

TEST_CASE(
    "a kinematic body that a platform moves carries its load, and a fixed one keeps no force") {
  Lab lab;
  const ActorId deck = lab.prop(Shape::box({4, 1, 4}), {}, {.kind = BodyKind::kinematic});
  const ActorId crate = lab.prop(cube, {0, 1, 0});
  const ActorId post = lab.prop(cube, {0, 9, 0}, {.force = {5, 0, 0}, .kind = BodyKind::fixed});
  lab.world().set(deck, Platform{.travel = {6, 0, 0}, .seconds = 5});
  lab.match.step(6500ms);
  CHECK(abs(lab.at(crate).x - 6) < 0.3_fx);
  CHECK(lab.body(post).force == Vec3{});
}

TEST_CASE("a hinge keeps its axis and its limits, and its motor has the torque that it is given") {
  Lab lab;
  const ActorId door = lab.prop(Shape::box({1, 2, 0.1_fx}), {0.5_fx, 0, 0}, {.mass = 30});
  const ActorId hinge = add_joint(
      lab.world(), {},
      {.kind = JointKind::hinge, .first = door, .limited = true, .low = -20_deg, .high = 100_deg});
  Joint& joint = lab.world().get<Joint>(hinge);
  SECTION("slammed") {
    const int way = GENERATE(-1, 1);
    apply_impulse(lab.world(), door, {0, 100, -200 * way}, Vec3{1, 1, 0});
    lab.run(60, [&] { REQUIRE((joint.angle.degrees() > -21 && joint.angle.degrees() < 101)); });
    CHECK(abs(lab.world().get<Transform>(door).yaw.degrees() - (way < 0 ? -20 : 100)) < 2);
  }
  SECTION("driven") {
    lab.match.step(1s);
    REQUIRE(lab.body(door).asleep);
    // Its inertia about the hinge is 10.
    joint.motor_speed = 1;
    joint.motor_torque = 10;
    lab.match.step(30);
    CHECK(abs(lab.body(door).spin.y - 0.5_fx) < 0.01_fx);
    lab.match.step(1s);
    CHECK(abs(lab.body(door).spin.y - 1) < 0.01_fx);
    lab.match.step(2s);
    CHECK(abs(joint.angle.degrees() - 100) < 0.5_fx);
  }
  CHECK(abs(lab.at(door).y) < 0.005_fx);
  CHECK(facing_of(lab.world(), door).up.y > 0.9999_fx);
}

TEST_CASE("a joint goes with either body, and lets go when it is destroyed") {
  Lab lab;
  const ActorId hook = lab.box({-1, 0, -1}, {1, 1, 1});
  const ActorId weight = lab.prop(cube, {0, -0.25_fx, 0});
  const ActorId joint = add_joint(lab.world(), {}, {.first = weight, .second = hook});
  lab.match.step(2s);
  REQUIRE(lab.body(weight).asleep);
  REQUIRE(abs(lab.at(weight).y + 0.25_fx) < 0.002_fx);
  lab.world().destroy(GENERATE(false, true) ? joint : hook);
  lab.match.step(1s);
  CHECK_FALSE(lab.world().alive(joint));
  CHECK(lab.at(weight).y < -3);
}

struct Garage : Lab {
  explicit Garage(Angle slope = {}, const MatchSetup& setup = {}) : Lab({}, physics_game(), setup) {
    if (setup.levels.empty()) {
      world().spawn<Box>({{}, {}, slope}, Collider{Shape::box({400, 0, 400})}, Roll{});
    }
    Chassis chassis;
    for (const Fixed z : {-1.3_fx, 1.3_fx}) {
      for (const Fixed x : {-0.8_fx, 0.8_fx}) {
        chassis.wheels.push_back({{x, 0, z}, 0.35_fx, z < 0});
      }
    }
    car =
        world().spawn<Prop>({{0, 0.7_fx, 0}, {}, slope}, Collider{Shape::box({1.8_fx, 0.5_fx, 4})},
                            RigidBody{.mass = 1000}, chassis);
  }
  Chassis& controls() { return world().get<Chassis>(car); }

  ActorId car;
};

TEST_CASE("a vehicle sits on its springs, speeds up, brakes and skids as the textbook says") {
  MapDraft road;
  add_quad(road, {Vec3{-9, 0, -200}, Vec3{-9, 0, 9}, Vec3{9, 0, 9}, Vec3{9, 0, -200}});
  Garage garage({}, GENERATE(false, true) ? MatchSetup{.levels = {level_on(road)}} : MatchSetup{});
  garage.match.step(3s);
  CHECK(std::abs(garage.height(garage.car) - (0.65 - (gravity / 157.9))) < 0.002);
  CHECK(std::ranges::count(garage.controls().ground, ActorId()) == 4);
  garage.controls().drive = 4000;
  garage.match.step(5s);
  CHECK(distance(garage.body(garage.car).velocity, {0, 0, -20}) < 0.2_fx);
  const Fixed start = garage.at(garage.car).z;
  garage.controls().drive = 0;
  garage.controls().brake = 100'000;
  garage.match.step(4s);
  CHECK(std::abs((start - garage.at(garage.car).z).to_double() / (400 / (2 * 1.2 * gravity)) - 1) <
        0.03);
  CHECK(garage.speed(garage.car) < 0.001);
}

TEST_CASE("a vehicle turns on the circle that its wheels give, either way") {
  Garage garage;
  const int way = GENERATE(-1, 1);
  garage.match.step(1s);
  garage.controls().steer = 15_deg * way;
  garage.body(garage.car).velocity.z = -4;
  garage.match.step(2s);
  const double radius = garage.speed(garage.car) / garage.body(garage.car).spin.y.to_double();
  CHECK(std::abs((radius / (9.79 * way)) - 1) < 0.05);
}

TEST_CASE("a vehicle stands on a hill with its brake on, and rolls without") {
  Garage garage(20_deg);
  garage.controls().brake = 20'000;
  garage.match.step(3s);
  const Vec3 parked = garage.at(garage.car);
  garage.match.step(20s);
  CHECK(distance(garage.at(garage.car), parked) < 0.01_fx);
  garage.controls().brake = 0;
  garage.match.step(1s);
  CHECK(std::abs((garage.speed(garage.car) / (gravity * 0.342)) - 1) < 0.02);
}

TEST_CASE("wheels push back on a body that they drive on") {
  Garage garage;
  garage.world().teleport(garage.car, {0, 1.7_fx, 0});
  const ActorId raft =
      garage.prop(Shape::box({6, 1, 30}), {0, 0.5_fx, 0}, {.mass = 2000, .friction = 0});
  garage.match.step(2s);
  garage.controls().drive = 2000;
  garage.match.step(1s);
  CHECK(abs(garage.body(garage.car).velocity.z + 2) < 0.04_fx);
  CHECK(abs(garage.body(raft).velocity.z - 1) < 0.02_fx);
}

}  // namespace
}  // namespace reprise::test
