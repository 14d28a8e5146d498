// The character mover of engine rules 1, with no world around it.

#include "stub_game.hpp"

namespace reprise::test {
namespace {

struct Course {
  Course() {
    add_box({0, -1, 0}, {200, 2, 200});
    run(1);
  }

  void add_box(Vec3 centre, Vec3 size) { add(centre, Shape::box(size)); }
  void add(Vec3 centre, const Shape& shape) {
    obstacles.push_back(
        {ActorId{{static_cast<std::uint32_t>(obstacles.size() + 1)}}, centre, shape});
  }
  void run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      move_character(feet, character, tuning, intent, obstacles, 60);
    }
  }
  void tap_jump() {
    intent.set(Button::jump);
    run(1);
    intent.set(Button::jump, false);
  }
  bool inside_something() const {
    const Body body{{}, feet + Vec3{0, 0.9_fx, 0}, Shape::capsule(0.399_fx, 1.798_fx)};
    return std::ranges::any_of(obstacles, [&](const Body& other) { return overlaps(body, other); });
  }

  Vec3 feet;
  Character character;
  CharacterTuning tuning;
  MoveIntent intent;
  std::vector<Body> obstacles;
};

}  // namespace

TEST_CASE_METHOD(Course, "a character walks, sprints and crouches at 4, 7 and 2 metres a second") {
  intent.move = {0, 1};
  run(3);
  CHECK(near(character.velocity.z, -2));
  run(30);
  CHECK(character.velocity.z == -4);
  intent.set(Button::sprint);
  run(30);
  CHECK(character.velocity.z == -7);
  intent.set(Button::crouch);
  run(30);
  CHECK(character.velocity.z == -2);
}

TEST_CASE_METHOD(Course,
                 "a jump leaves at 6.5 metres a second, under gravity 19.62, with little control") {
  tap_jump();
  CHECK(near(character.velocity.y, 6.5_fx - (19.62_fx / 60)));
  intent.move = {1, 0};
  run(15);
  CHECK(near(character.velocity.x, 2));
  run(4);
  CHECK(near(feet.y, 6.5_fx * 6.5_fx / (2 * 19.62_fx)));
  intent.set(Button::jump);
  run(100);
  CHECK((character.grounded && feet.y == 0));
}

TEST_CASE_METHOD(Course, "a jump counts for 0.12 s before landing") {
  const int early = GENERATE(6, 9);
  tap_jump();
  run(40 - early);
  tap_jump();
  run(early + 4);
  CHECK((feet.y > 0) == (early == 6));
}

TEST_CASE_METHOD(Course, "a jump counts for 0.12 s after leaving an edge") {
  const int late = GENERATE(6, 8);
  feet.z = -100;
  intent.move = {0, 1};
  while (character.grounded) {
    run(1);
  }
  run(late);
  tap_jump();
  CHECK((character.velocity.y > 0) == (late == 6));
}

TEST_CASE_METHOD(Course, "a character slides along a wall") {
  add_box({0, 1, -2}, {100, 2, 1});
  intent = {{0, 1}, 45_deg};
  run(120);
  CHECK(near(feet.z, -1.1_fx));
  CHECK(feet.x < -4);
  CHECK(character.velocity.z == 0);
}

TEST_CASE_METHOD(Course, "a character climbs a step of 0.4 m and no higher") {
  const Fixed height = GENERATE(0.4_fx, 0.42_fx);
  add_box({0, 0, -12}, {20, 2 * height, 20});
  intent.move = {0, 1};
  run(90);
  CHECK(feet.y == (height == 0.4_fx ? height : 0));
  CHECK((feet.z < -5) == (height == 0.4_fx));
}

TEST_CASE("characters block each other") {
  TestMatch match(walking_game());
  const ActorId walker = match.world().pawn_of(match.join(0));
  const ActorId stander = match.world().pawn_of(match.join(1));
  match.down(0, "KeyD").step(90);
  CHECK(near(match.world().position(walker), {1.2_fx, 0, 0}));
  CHECK(match.world().position(stander) == Vec3{2, 0, 0});
}

TEST_CASE_METHOD(Course, "a character never tunnels, however fast it goes or thin the wall") {
  add_box({0, 5, -20}, {200, 10, 0});
  tuning.walk_speed = 900;
  tuning.acceleration = 50000;
  intent.move = {0, 1};
  run(20);
  CHECK(near(feet.z, -19.6_fx));

  obstacles = {{{}, {}, Shape::box({200, 0, 200})}};
  feet.y = 40;
  character = {{0, -900, 0}};
  intent = {};
  run(20);
  CHECK(feet.y == 0);
}

TEST_CASE_METHOD(Course, "a character never ends a tick inside a wall") {
  Random random(GENERATE(range(1U, 13U)));
  const auto between = [&](Fixed low, Fixed high) { return random.between(low, high); };
  for (const Fixed edge : {-7, 7}) {
    add_box({edge, 10, 0}, {1, 20, 16});
    add_box({0, 10, edge}, {16, 20, 1});
  }
  while (obstacles.size() < 45) {
    const Vec3 centre{between(-6, 6), between(-0.5_fx, 2.5_fx), between(-6, 6)};
    const Vec3 size{between(0, 2), between(0, 1.5_fx), between(0, 2)};
    add(centre, random.chance(0.3_fx) ? Shape::capsule(size.x / 3, 1.8_fx) : Shape::box(size));
    if (inside_something()) {
      obstacles.pop_back();
    }
  }
  tuning.sprint_speed = 25;
  int inside = 0;
  int blocked = 0;
  for (int tick = 0; tick < 2000; ++tick) {
    if (random.chance(0.05_fx)) {
      intent = {{0, 1}, random.angle()};
      intent.buttons = static_cast<std::uint16_t>(random.below(8));
    }
    run(1);
    inside += inside_something() ? 1 : 0;
    blocked += character.blocker ? 1 : 0;
  }
  CHECK(blocked > 100);
  CHECK(inside == 0);
}

TEST_CASE("a crowd in a world moves exactly as it does with every body given to the mover") {
  TestMatch match(walking_game(), {.engine_rules = 1});
  World& world = match.world();
  const bool speeds_differ = GENERATE(false, true);
  Random random(speeds_differ ? 2U : 1U);
  const auto somewhere = [&] {
    const Fixed x = random.between(-9, 9);
    return Vec3{x, 0, random.between(-9, 9)};
  };
  int wrong = 0;
  int blocked = 0;
  for (int tick = 0; tick < 600; ++tick) {
    const Found<ActorId> walkers = world.actors<Walker>();
    if (walkers.size() < 60) {
      world.spawn<Walker>({somewhere()});
    } else if (tick % 3 == 0) {
      world.destroy(walkers[random.below(walkers.size())]);
      const Vec3 place = somewhere();
      world.move(walkers[random.below(walkers.size())], place);
    } else if (speeds_differ && tick > 100) {
      const Fixed speed = random.between(1, 6);
      world.get<CharacterTuning>(walkers[random.below(walkers.size())]).walk_speed = speed;
    }
    std::vector<Body> bodies;
    world.each<Collider>([&](ActorId actor, const Collider& collider) {
      bodies.push_back({actor, world.position(actor) + collider.offset, collider.shape});
    });
    for (std::size_t i = 1; i < bodies.size(); ++i) {
      const ActorId walker = bodies[i].actor;
      if (random.chance(0.03_fx)) {
        world.set(walker, MoveIntent{{0, 1}, yaw_of(somewhere() - world.position(walker))});
      }
      std::vector<Body> others = bodies;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
      Vec3 feet = world.position(walker);
      Character character = world.get<Character>(walker);
      move_character(feet, character, world.get<const CharacterTuning>(walker),
                     world.get<MoveIntent>(walker), others, 60);
      bodies[i].centre = feet + Vec3{0, CharacterTuning{}.height / 2, 0};
      blocked += character.blocker ? 1 : 0;
    }
    match.step();
    for (const Body& body : bodies) {
      wrong += world.position(body.actor) + world.get<Collider>(body.actor).offset == body.centre
                   ? 0
                   : 1;
    }
  }
  CHECK(blocked > 1000);
  CHECK(wrong == 0);
}

TEST_CASE_METHOD(Course, "the mover gives the same motion outside a world as inside one") {
  TestMatch match(walking_game(), {.engine_rules = 1});
  const ActorId pawn = match.world().pawn_of(match.join(0));
  match.world().spawn_box({1, 0, -3}, {3, 1.4_fx, 2});
  add_box({1, 0, -3}, {3, 1.4_fx, 2});
  match.step().down(0, "KeyW");
  for (int tick = 0; tick < 200; ++tick) {
    match.send(0, InputEvent::look(0.3_deg, 0_deg));
    (tick % 50 == 49 ? match.tap(0, "Space") : match).step();
    intent = match.world().get<MoveIntent>(pawn);
    run(1);
  }
  CHECK(feet == match.world().position(pawn));
  CHECK(feet.z < -4);
}

}  // namespace reprise::test
