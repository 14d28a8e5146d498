// Bodies against the textbook, at the origin and 5 km out.

#include <numbers>

#include "lab.hpp"

namespace reprise::test {
namespace {

/// Within 2%. Run with `-s` to see each error.
void check_near(const char* what, double measured, double expected) {
  const double error = 100 * ((measured / expected) - 1);
  INFO(what << ": " << measured << " for " << expected << ", off by " << error << "%");
  CHECK(std::abs(error) < 2);
}

TEST_CASE("a body falls freely, at any tick rate") {
  const int rate = GENERATE(30, 50, 60, 240);
  Lab lab(GENERATE(Vec3{}, far_out), physics_game(rate));
  const ActorId stone = lab.prop(cube, {});
  lab.match.step(rate);
  check_near("fall", -lab.height(stone), gravity / 2);
  check_near("speed", lab.speed(stone), gravity);
}

TEST_CASE("a bounce reaches the square of the restitution") {
  Lab lab(GENERATE(Vec3{}, far_out));
  const double drop = GENERATE(1.0, 2.0, 2.13, 5.0);
  const double restitution = GENERATE(0.5, 0.8);
  lab.floor();
  const ActorId dropped = lab.prop(GENERATE(as<Shape>(), ball, cube), {0, fixed_of(drop + 0.5), 0},
                                   {.restitution = fixed_of(restitution)});
  bool has_bounced = false;
  double peak = 0;
  lab.run(180, [&] {
    has_bounced = has_bounced || lab.body(dropped).velocity.y > 0;
    peak = has_bounced ? std::max(peak, lab.height(dropped) - 0.5) : 0;
  });
  check_near("bounce", peak, restitution * restitution * drop);
}

TEST_CASE("a box slides as far as its friction allows, and straight") {
  Lab lab(GENERATE(Vec3{}, far_out));
  const double friction = GENERATE(0.2, 0.6);
  const Vec3 velocity = GENERATE(Vec3{5, 0, 0}, Vec3{3, 0, -4});
  lab.floor();
  const ActorId box =
      lab.prop(cube, {0, 0.5_fx, 0}, {.velocity = velocity, .friction = fixed_of(friction)});
  lab.match.step(240);
  check_near("slide", size_of(flat(lab.at(box))), 25 / (2 * friction * gravity));
  CHECK(abs((yaw_of(lab.at(box)) - yaw_of(velocity)).degrees()) < 1);
}

TEST_CASE("a box slips once the slope's tangent passes its friction") {
  const Vec3 origin = GENERATE(Vec3{}, far_out);
  const double friction = GENERATE(0.3, 0.6);
  const auto slips = [&](double degrees) {
    Lab lab(origin);
    const Roll roll{Angle::from_degrees(fixed_of(degrees))};
    const ActorId slope = lab.box({-30, -1, -5}, {30, 1, 5});
    lab.world().set(slope, roll);
    const Vec3 start = facing_of(lab.world(), slope).up * 1.5_fx;
    const ActorId box = lab.prop(cube, start, {.friction = fixed_of(friction), .can_sleep = false});
    lab.world().set(box, roll);
    lab.match.step(180);
    return distance(lab.at(box), start) > 0.02_fx;
  };
  const double expected = std::atan(friction) * 180 / std::numbers::pi;
  double holds = expected * 0.8;
  double slides = expected * 1.2;
  for (int halving = 0; halving < 8; ++halving) {
    const double middle = (holds + slides) / 2;
    (slips(middle) ? slides : holds) = middle;
  }
  check_near("slip", slides, expected);
}

TEST_CASE("a sliding ball settles to rolling at 5/7 of its speed") {
  Lab lab(GENERATE(Vec3{}, far_out));
  const Fixed radius = GENERATE(0.05_fx, 0.5_fx, Fixed(5));
  lab.floor();
  const ActorId rolled = lab.prop(Shape::sphere(radius), {0, radius, 0}, {.velocity = {7, 0, 0}});
  lab.match.step(180);
  check_near("roll", lab.speed(rolled), 5);
  check_near("spin", -(lab.body(rolled).spin.z * radius).to_double(), 5);
}

TEST_CASE("a pendulum keeps its period, on any joint") {
  Lab lab(GENERATE(Vec3{}, far_out));
  const JointKind kind = GENERATE(JointKind::distance, JointKind::ball, JointKind::hinge);
  const Vec3 hang = Vec3{sin(10_deg), -cos(10_deg), 0} * 2;
  const ActorId bob = lab.prop(Shape::sphere(0.1_fx), hang, {.can_sleep = false});
  add_joint(lab.world(), lab.origin + (kind == JointKind::distance ? hang : Vec3{}),
            {.kind = kind, .first = bob, .span = -hang, .axis = {0, 0, 1}});
  std::vector<double> crossings;
  double last = hang.x.to_double();
  double widest = 0;
  lab.run(900, [&] {
    const double now = lab.at(bob).x.to_double();
    if (last > 0 && now <= 0) {
      crossings.push_back((lab.match.simulation().ticks() + (now / (last - now))) / 60);
    }
    widest = lab.match.simulation().ticks() > 700 ? std::max(widest, now) : 0;
    last = now;
  });
  REQUIRE(crossings.size() > 3);
  check_near("period",
             (crossings.back() - crossings[0]) / static_cast<double>(crossings.size() - 1),
             2 * std::numbers::pi * std::sqrt(2 / gravity) * 1.0019);
  CHECK(widest <= hang.x.to_double());
  CHECK(widest > 0.95 * hang.x.to_double());
}

TEST_CASE("a collision keeps momentum, and an elastic one energy") {
  Lab lab(GENERATE(Vec3{}, far_out), physics_game(60, 0));
  const Fixed mass = GENERATE(0.1_fx, Fixed(1), Fixed(100));
  const Fixed restitution = GENERATE(0, 1);
  const Fixed aside = GENERATE(Fixed(0), 0.4_fx);
  const ActorId a =
      lab.prop(ball, {-3, aside, 0},
               {.mass = mass, .velocity = {6, 0, 0}, .friction = 0, .restitution = restitution});
  const ActorId b = lab.prop(GENERATE(as<Shape>(), ball, cube), {}, {.mass = 2});
  lab.match.step(60);
  const Vec3 momentum = (lab.body(a).velocity * mass) + (lab.body(b).velocity * 2);
  CHECK(lab.speed(b) > 0.1);
  check_near("momentum", momentum.x.to_double(), 6 * mass.to_double());
  CHECK(abs(momentum.y) < mass / 100);
  const double inertia = lab.world().get<Collider>(b).shape == ball ? 0.1 : 1.0 / 6;
  const double twice_energy =
      (mass.to_double() * std::pow(lab.speed(a), 2)) +
      (2 * (std::pow(lab.speed(b), 2) + (inertia * std::pow(size_of(lab.body(b).spin), 2))));
  CHECK(twice_energy < 36.01 * mass.to_double());
  if (restitution == 1) {
    check_near("energy", twice_energy, 36 * mass.to_double());
  }
}

TEST_CASE("every shape has the inertia of the textbook") {
  const auto spin_of = [](Shape shape, const auto&... more) {
    Lab lab;
    const ActorId body =
        lab.world().spawn<Prop>({}, Collider{shape}, RigidBody{.mass = 2}, more...);
    apply_impulse(lab.world(), body, {0, 0, -1}, Vec3{1, 0, 0});
    apply_impulse(lab.world(), body, {0, 0, 1}, Vec3{});
    return lab.body(body).spin.y.to_double();
  };
  check_near("ball", spin_of(ball), 1 / (2 * 0.1));
  check_near("box", spin_of(Shape::box({4, 1, 2})), 1 / (2 * 20.0 / 12));
  // A cylinder of volume 2 and two caps of 4/3 in all, each times pi.
  check_near("capsule", spin_of({{1, 0, 0}, 1}),
             1 / (2 * ((2 * (0.25 + (1.0 / 3))) + (4.0 / 3 * (0.4 + 1 + 0.75))) / (10.0 / 3)));
  const Hull octahedron{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
  check_near("hull", spin_of(cube, octahedron), 1 / (2 * 0.2));
  check_near("compound", spin_of(cube, Compound{{{cube, {1, 0, 0}}, {cube, {-1, 0, 0}, 90_deg}}}),
             1 / (2 * 10.0 / 12));
}

TEST_CASE("a pyramid of 15 rows stands awake for a minute", "[slow]") {
  Lab lab(GENERATE(Vec3{}, far_out));
  lab.floor();
  ActorId top;
  for (int row = 0; row < 15; ++row) {
    for (int at = 0; at < 15 - row; ++at) {
      top = lab.prop(cube, {(at - (Fixed(14 - row) / 2)) * 1.05_fx, row + 0.5_fx, 0},
                     {.can_sleep = false});
    }
  }
  double furthest = 0;
  lab.run(3600, [&] { furthest = std::max(furthest, size_of(lab.at(top) - Vec3{0, 14.5_fx, 0})); });
  INFO("pyramid: " << furthest);
  CHECK(furthest < 0.02);
}

TEST_CASE("a light box bears one a hundred times its mass") {
  Lab lab(GENERATE(Vec3{}, far_out));
  lab.floor();
  const ActorId light = lab.prop(cube, {0, 0.5_fx, 0}, {.can_sleep = false});
  const ActorId heavy = lab.prop(cube, {0, 1.5_fx, 0}, {.mass = 100});
  lab.match.step(1200);
  INFO("ratio: " << lab.at(light) << lab.at(heavy) << lab.speed(heavy));
  CHECK(distance(lab.at(light), {0, 0.5_fx, 0}) < 0.02_fx);
  CHECK(distance(lab.at(heavy), {0, 1.5_fx, 0}) < 0.03_fx);
  CHECK(lab.speed(heavy) < 0.01);
}

TEST_CASE("nothing fast crosses a thin wall, of any kind") {
  const Vec3 origin = GENERATE(Vec3{}, far_out);
  const Shape shape = GENERATE(Shape::sphere(0.05_fx), Shape::box({0.1_fx, 0.2_fx, 0.6_fx}),
                               Shape::capsule(0.05_fx, 0.8_fx));
  const bool is_map = GENERATE(false, true);
  MapDraft draft;
  add_quad(draft, {origin + Vec3{0, -90, -90}, origin + Vec3{0, 90, -90}, origin + Vec3{0, 90, 90},
                   origin + Vec3{0, -90, 90}});
  Lab lab(origin, physics_game(), is_map ? MatchSetup{.levels = {level_on(draft)}} : MatchSetup{});
  if (!is_map) {
    lab.box({-0.005_fx, -90, -90}, {0.005_fx, 90, 90});
  }
  Random random(7);
  for (int shot = 0; shot < 40; ++shot) {
    const Vec3 way = normalized(scatter(random, 0.7_fx) + Vec3{1.3_fx, 0, 0});
    const Vec3 spin = scatter(random, 2 * shot);
    const ActorId bullet = lab.prop(shape, {random.between(-5, -0.5_fx), 0, 0},
                                    {.velocity = way * (shot % 2 == 0 ? 100 : 250),
                                     .spin = spin,
                                     .restitution = shot % 3 == 0 ? 0.5_fx : 0});
    lab.match.step(15);
    INFO("shot " << shot << " of " << shape.core << " is at " << lab.at(bullet));
    CHECK(lab.at(bullet).x < 0);
    lab.world().destroy(bullet);
  }
}

TEST_CASE("a ball that is struck beside a thin wall does not cross it") {
  Lab lab({}, physics_game(60, 0));
  lab.box({0, -5, -5}, {0.01_fx, 5, 5});
  const ActorId struck = lab.prop(Shape::sphere(0.1_fx), {-0.4_fx, 0, 0});
  lab.prop(Shape::sphere(0.1_fx), {-0.9_fx, 0, 0}, {.velocity = {200, 0, 0}});
  lab.match.step(30);
  CHECK(lab.at(struck).x < 0);
}

TEST_CASE("a fast ball passes close by a post untouched") {
  Lab lab({}, physics_game(60, 0));
  lab.box({-0.1_fx, -5, 0.55_fx}, {0.1_fx, 5, 1});
  const ActorId shot = lab.prop(ball, {GENERATE(-3, -4) + 0.3_fx, 0, 0}, {.velocity = {100, 0, 0}});
  lab.match.step(10);
  CHECK(lab.body(shot).velocity == Vec3{100, 0, 0});
}

TEST_CASE("a perfect ball never bounces higher than it began") {
  Lab lab(GENERATE(Vec3{}, far_out));
  lab.floor();
  const ActorId dropped = lab.prop(ball, {0, 3.5_fx, 0}, {.restitution = 1});
  double highest = 0;
  lab.run(3600, [&] { highest = std::max(highest, lab.height(dropped)); });
  CHECK(highest < 3.501);
}

TEST_CASE("a heap that tumbles gains no energy, and goes to sleep") {
  Lab lab(GENERATE(Vec3{}, far_out));
  lab.floor();
  Random random(GENERATE(1U, 2U, 3U));
  for (int index = 0; index < 12; ++index) {
    const Vec3 place = flat(scatter(random, 1)) + Vec3{0, 1 + (2 * index), 0};
    const ActorId box =
        lab.prop(cube, place, {.spin = scatter(random, 3), .restitution = index % 2 * 0.5_fx});
    lab.world().set(box, Roll{random.angle()});
  }
  const auto energy = [&] {
    double sum = 0;
    lab.world().each<const RigidBody>([&](ActorId actor, const RigidBody& body) {
      // A velocity is half a substep old.
      const Vec3 velocity = body.velocity - Vec3{0, fixed_of(gravity / 480), 0};
      sum += (gravity * lab.height(actor)) + (std::pow(size_of(velocity), 2) / 2) +
             (std::pow(size_of(body.spin), 2) / 12);
    });
    return sum;
  };
  const double start = energy();
  double least = start;
  double gained = 0;
  lab.run(900, [&] {
    least = std::min(least, energy());
    gained = std::max(gained, energy() - least);
  });
  INFO("heap: " << 100 * gained / start);
  CHECK(gained < start / 500);
  lab.world().each<const RigidBody>(
      [&](ActorId /*actor*/, const RigidBody& body) { CHECK(body.asleep); });
}

}  // namespace
}  // namespace reprise::test
