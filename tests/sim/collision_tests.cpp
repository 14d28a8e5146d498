#include <cmath>

#include "stub_game.hpp"

namespace reprise::test {
namespace {

struct EmptyWorld {
  TestMatch match{journal_game()};
  World& world = match.world();
};

Vec3 random_point(Random& random, Fixed reach) {
  Vec3 point;
  point.x = random.between(-reach, reach);
  point.y = random.between(-reach, reach) / 8;
  point.z = random.between(-reach, reach);
  return point;
}

Shape random_shape(Random& random) {
  const Fixed scale = random.chance(0.02_fx) ? 90 : 4;
  const Vec3 size = random_point(random, scale);
  switch (random.below(3)) {
    case 0:
      return Shape::sphere(abs(size.x));
    case 1:
      return Shape::capsule(abs(size.x) / 2, abs(size.z));
    default:
      return Shape::box({abs(size.x), abs(size.y), abs(size.z)});
  }
}

/// From a point to a body's surface, in floating point and with none of the engine's geometry.
double gap_to(Vec3 point, const Body& body) {
  const auto past = [](Fixed apart, Fixed core) { return max(abs(apart) - core, 0).to_double(); };
  const Vec3 apart = point - body.centre;
  const Vec3& core = body.shape.core;
  return std::hypot(past(apart.x, core.x), past(apart.y, core.y), past(apart.z, core.z)) -
         body.shape.radius.to_double();
}

std::vector<std::pair<std::int64_t, ActorId>> cast_at_all(const std::vector<Body>& bodies,
                                                          const Ray& ray, Fixed radius) {
  std::vector<std::pair<std::int64_t, ActorId>> hits;
  for (const Body& body : bodies) {
    if (const std::optional<RayHit> hit = cast(ray, radius, body)) {
      hits.emplace_back(hit->distance.raw(), body.actor);
    }
  }
  std::sort(hits.begin(), hits.end());
  return hits;
}

}  // namespace

TEST_CASE("a pair takes the stronger of its two responses") {
  const Collider ghost{{}, {}, channel::game(0), channel::none, channel::none};
  const Collider sensor = Collider::trigger({}, channel::all);
  CHECK(response(ghost, ghost) == Response::ignore);
  CHECK(response(ghost, sensor) == Response::overlap);
  CHECK(response(Collider{}, ghost) == Response::block);
  CHECK(response(sensor, Collider{{}, {}, channel::scenery, channel::all}) == Response::block);
}

TEST_CASE_METHOD(EmptyWorld, "an overlap begins once, and ends on parting or on a destroy") {
  const ActorId zone = world.spawn({}, Collider::trigger(Shape::box({2, 2, 2})));
  const ActorId ball =
      world.spawn({{1.6_fx, 0, 1.6_fx}}, Collider{Shape::sphere(0.8_fx), {}, channel::pawn});
  CHECK(match.step().events<OverlapBegan>().empty());
  world.move(ball, {1.7_fx, 0, 0});
  const OverlapBegan began = match.step().events<OverlapBegan>().at(0);
  CHECK((began.first == zone && began.second == ball));
  CHECK(event_names(match.step()).empty());
  world.move(ball, {5, 0, 0});
  CHECK(event_names(match.step()) == Lines{"overlap:end"});
  world.move(ball, {});
  match.step().world().destroy(zone);
  CHECK(event_names(match.step()) == Lines{"overlap:end", "actor:destroyed"});
}

TEST_CASE(
    "a hit is reported once, by a character that walks into something or a collider that asks") {
  TestMatch match(walking_game());
  World& world = match.world();
  const ActorId pawn = world.pawn_of(match.join(0));
  const ActorId wall = world.spawn_box({0, 2, -2}, {9, 2, 1});
  Collider asking{Shape::sphere(1)};
  asking.reports_hits = true;
  const ActorId ball = world.spawn({{3, 2, -1}}, asking);
  std::vector<std::pair<ActorId, ActorId>> hits;
  for (int tick = 0; tick < 90; ++tick) {
    for (const auto [actor, other] : match.down(0, "KeyW").step().events<Hit>()) {
      hits.emplace_back(actor, other);
    }
  }
  CHECK(hits == std::vector{std::pair(ball, wall), std::pair(pawn, wall)});
}

TEST_CASE_METHOD(
    EmptyWorld,
    "queries take a channel filter and an ignore list, and ties go to the earlier spawn") {
  const ActorId far = world.spawn_box({0, 0, -30}, {2, 2, 2});
  const ActorId elder = world.spawn({{0, 0, -10}}, Collider{Shape::capsule(1, 4)});
  const ActorId twin = world.spawn({{0, 0, -10}}, Collider{Shape::sphere(1), {}, channel::pawn});
  const Ray ray{{}, {0, 0, -1}, 50};
  CHECK(world.raycast(ray)->actor == elder);
  CHECK(near(world.raycast(ray)->point, {0, 0, -9}, 0.0001_fx));
  CHECK(near(world.raycast(ray)->normal, {0, 0, 1}, 0.0001_fx));
  CHECK(world.raycast(ray, {channel::pawn})->actor == twin);
  CHECK(world.raycast(ray, {channel::all, {elder, twin}})->actor == far);
  CHECK(world.raycast_all(ray).size() == 3);
  CHECK(near(world.sweep(ray, 0.5_fx)->distance, 8.5_fx, 0.0001_fx));
  CHECK_FALSE(world.raycast({{}, {0, 0, -1}, 8.9_fx}));
  CHECK(world.overlap({0, 0, -10}, Shape::sphere(30)) == Found<ActorId>{far, elder, twin});
  CHECK_THROWS_WITH(world.raycast({{}, {0, 0, -2}, 5}), contains("unit vector"));
}

TEST_CASE("a cast stops where the surface is, and misses only what it passes") {
  Random random(5);
  int hits = 0;
  int wrong = 0;
  for (int round = 0; round < 3000; ++round) {
    const Body body{{}, {}, random_shape(random)};
    const Vec3 origin = random_point(random, 12);
    const Ray ray{origin, normalized(random_point(random, 4) - origin), 30};
    const Fixed radius = random.chance(0.5_fx) ? 0 : 0.5_fx;
    const std::optional<RayHit> hit = cast(ray, radius, body);
    const Fixed travelled = hit ? hit->distance : ray.length;
    for (Fixed along = 0; along < travelled - 0.01_fx; along += 0.25_fx) {
      wrong += gap_to(origin + (ray.direction * along), body) < radius.to_double() - 0.002 ? 1 : 0;
    }
    if (hit && hit->distance > 0) {
      ++hits;
      wrong += std::abs(gap_to(hit->point, body) - radius.to_double()) > 0.002 ? 1 : 0;
    }
  }
  CHECK(hits > 500);
  CHECK(wrong == 0);
}

TEST_CASE_METHOD(EmptyWorld, "broad-phase queries equal brute force as actors come, move and go") {
  Random random(GENERATE(1U, 2U, 3U));
  const Fixed reach = GENERATE(30, 200);
  std::vector<Body> bodies;
  std::size_t found = 0;
  int wrong = 0;
  for (int round = 0; round < 700; ++round) {
    const Vec3 place = random_point(random, reach);
    const Shape shape = random_shape(random);
    bodies.push_back({world.spawn({place}, Collider{shape}), place, shape});
    Body& changed = bodies[random.below(bodies.size())];
    changed.centre += random_point(random, 6);
    world.move(changed.actor, changed.centre);
    if (round % 5 == 4) {
      world.destroy(changed.actor);
      bodies.erase(bodies.begin() + (&changed - bodies.data()));
      match.step();
    }

    const Vec3 origin = random_point(random, reach);
    const Body probe{{}, origin, random_shape(random)};
    Found<ActorId> touching;
    for (const Body& body : bodies) {
      if (overlaps(probe, body)) {
        touching.push_back(body.actor);
      }
    }
    wrong += world.overlap(probe.centre, probe.shape) == touching ? 0 : 1;

    const Ray ray{origin, normalized(random_point(random, 1)), reach};
    std::vector<std::pair<std::int64_t, ActorId>> all;
    for (const RayHit& hit : world.raycast_all(ray)) {
      all.emplace_back(hit.distance.raw(), hit.actor);
    }
    wrong += all == cast_at_all(bodies, ray, 0) ? 0 : 1;
    const auto swept = cast_at_all(bodies, ray, 1.5_fx);
    const std::optional<RayHit> first = world.sweep(ray, 1.5_fx);
    wrong +=
        (first ? first->actor : ActorId{}) == (swept.empty() ? ActorId{} : swept[0].second) ? 0 : 1;
    found += touching.size() + all.size();
  }
  CHECK(found > 200);
  CHECK(wrong == 0);
}

TEST_CASE("a rewound query sees actors where they stood, at most 250 ms ago") {
  Game game = journal_game();
  game.tick_rate = GENERATE(60, 120, 240);
  TestMatch match(game);
  World& world = match.world();
  const ActorId runner = world.spawn({}, Collider{Shape::sphere(0.1_fx)}, PositionHistory{});
  for (int tick = 0; tick <= 201; ++tick) {
    world.move(runner, {tick, 0, 0});
    match.step(tick < 201 ? 1 : 0);
  }
  const auto seen_at = [&](Fixed rewind) {
    return world.raycast({{}, {1, 0, 0}, 300}, {channel::all, {}, rewind})->distance + 0.1_fx;
  };
  for (const Fixed rewind : {0_fx, 0.5_fx, 1_fx, 6.25_fx, Fixed(game.tick_rate) / 4}) {
    CHECK(near(seen_at(rewind), 201 - rewind));
  }
  CHECK(near(seen_at(1000), 201 - (game.tick_rate / 4)));
  const ControllerId player = match.join(0);
  match.send(0, InputEvent::rewind(1000)).step();
  CHECK(world.lag(player) == game.tick_rate / 4);
}

TEST_CASE("a game has eight channels of its own") {
  CHECK(channel::game(7) == 0x8000);
  CHECK_THROWS_WITH(channel::game(8), contains("from 0 to 7"));
}

}  // namespace reprise::test
