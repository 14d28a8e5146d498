// What follows when things move: riders, pushes, hits at speed, and what a rewound query sees.

#include "site.hpp"

namespace reprise::test {

TEST_CASE_METHOD(Site, "a box that game code moves carries whoever stands on it") {
  const ActorId deck = box({-2, -0.5_fx, -2}, {2, 0, 2});
  if (GENERATE(false, true)) {
    world().set<Hull>(deck);
  }
  const std::array riders{walker({}), walker({0.8_fx, 0, 0})};
  match.step(2);
  const Vec3 way = GENERATE(Vec3{4, 0, 1}, Vec3{0, 5, 0}, Vec3{-30, -20, 0}) / 60;
  run(120, [&] { world().move(deck, at(deck) + way); });
  CHECK(near(at(riders[0]), way * 120, 0.001_fx));
  CHECK(near(at(riders[1]), at(riders[0]) + Vec3{0.8_fx, 0, 0}, 0.001_fx));
  CHECK(grounded(riders[0]));

  world().teleport(deck, at(deck) + Vec3{1, 0, 0});
  CHECK(near(at(riders[0]), way * 120, 0.001_fx));
}

TEST_CASE_METHOD(Site, "one who stands on two planks of a deck is carried once") {
  const Vec3 travel = GENERATE(Vec3{10, 0, 0}, Vec3{0, 10, 0}, Vec3{0, -10, 0});
  for (const ActorId plank :
       {box({-2, -0.2_fx, -2}, {0, 0, 2}), box({0, -0.2_fx, -2}, {2, 0, 2})}) {
    world().set(plank, Platform{travel, 2, 0.5_fx});
  }
  const ActorId rider = walker({});
  match.step(160);
  CHECK(near(at(rider), travel));
}

TEST_CASE("a ball that rolls on a map's floor hits its wall, and not the floor's seams") {
  Site site(profile({{-5, 0}, {3, 0}, {10, 0}, {10, 5}}));
  Collider ball{Shape::sphere(0.2_fx)};
  ball.reports_hits = true;
  const ActorId rolled = site.world().spawn({{0, 0.2_fx, 0}}, ball);
  CHECK(site.match.step().events<Hit>().size() == 1);
  const Vec3 way{GENERATE(0.1_fx, 3_fx), 0, 0};
  std::size_t hits = 0;
  while (site.at(rolled).x < 12) {
    site.world().move(rolled, site.at(rolled) + way);
    hits += site.match.step().events<Hit>().size();
  }
  CHECK(hits == 1);
}

TEST_CASE_METHOD(Site, "one who jumps on a rising lift lands on it again") {
  const ActorId lift = box({-2, -0.1_fx, -2}, {2, 0, 2});
  const ActorId rider = walker({});
  match.step(2);
  const Fixed rise = Fixed(GENERATE(1, 5, 40)) / 60;
  head(rider, {}, true);
  run(120, [&] { world().move(lift, at(lift) + Vec3{0, rise, 0}); });
  CHECK(near(at(rider).y, rise * 120, 0.001_fx));
}

TEST_CASE_METHOD(Site, "a thin wall pushes a character along, but not through another") {
  floor();
  const ActorId wall = box({-2, 0, -5}, {-1.9_fx, 3, 5});
  if (GENERATE(false, true)) {
    world().set<Hull>(wall);
  }
  box({30, 0, -50}, {30.1_fx, 3, 50});
  const ActorId pushed = walker({});
  match.step(2);
  const Vec3 way{Fixed(GENERATE(4, 90)) / 60, 0, 0};
  while (at(wall).x < 29) {
    REQUIRE(at(pushed).x > at(wall).x + 0.44_fx);
    run(1, [&] { world().move(wall, at(wall) + way); });
  }
  run(60, [&] { world().move(wall, at(wall) + way); });
  CHECK(at(pushed).x < 29.61_fx);
  CHECK(at(pushed).y == 0);
}

TEST_CASE_METHOD(Site, "a platform goes there and back to the bit, and takes its rider round") {
  const ActorId deck = box({-4, -0.5_fx, -4}, {4, 0, 4});
  const Vec3 start = at(deck);
  world().set<Hull>(deck);
  world().set(deck, Platform{{3, 7, 0}, 1.7_fx, 0.3_fx, 45});
  const ActorId rider = walker({3, 0, 0});
  world().get<Character>(rider).grounded = true;
  match.step(120);
  CHECK(at(deck) == start + Vec3{3, 7, 0});
  CHECK(near(at(rider), {3, 7, -3}));
  match.step(120 + (15 * 240));
  CHECK(at(deck) == start);
  CHECK(near(at(rider), {3, 0, 0}));
}

TEST_CASE("what reports hits does so at any speed, once for each thing, and in order") {
  Site site(profile({{30, -5}, {30, 5}}));
  const ActorId far = site.box({20, -1, -1}, {20.1_fx, 1, 1});
  const ActorId close = site.box({10, -1, -1}, {10.1_fx, 1, 1});
  site.world().set<Hull>(far);
  Collider pellet{GENERATE(Shape::sphere(0.05_fx), Shape::box({0.1_fx, 0.1_fx, 0.1_fx}))};
  pellet.reports_hits = true;
  const ActorId shot = site.world().spawn({}, pellet);
  const Vec3 way{Fixed(GENERATE(3, 20, 40, 900, 60'000)) / 60, 0, 0};
  site.match.step();
  std::vector<ActorId> struck;
  while (site.at(shot).x < 35) {
    site.world().move(shot, site.at(shot) + way);
    site.match.step();
    std::ranges::transform(site.match.events<Hit>(), std::back_inserter(struck), &Hit::other);
  }
  CHECK(struck == std::vector{close, far, map_actor(site.world())});

  site.world().teleport(shot, {});
  CHECK(site.match.step().events<Hit>().empty());
}

TEST_CASE_METHOD(Site, "a rewound query finds an actor only where and as it was") {
  floor();
  const ActorId target = walker({-10, 0, 0});
  world().set<PositionHistory>(target);
  match.step(20);
  const auto is_hit = [&](Vec3 point, Fixed rewind) {
    return world()
        .raycast({point + Vec3{0, 0, 5}, {0, 0, -1}, 10}, {channel::pawn, {}, rewind})
        .has_value();
  };
  SECTION("across a teleport") {
    const Fixed to = GENERATE(10_fx, -8.8_fx);
    world().move(target, {to, 0, 0});
    match.step(4);
    for (Fixed rewind = 0.25_fx; rewind < 8; rewind += 0.25_fx) {
      CAPTURE(rewind);
      CHECK(is_hit({-10, 1, 0}, rewind) == (rewind >= 5));
      CHECK(is_hit({to, 1, 0}, rewind) == (rewind < 5));
      CHECK_FALSE(is_hit({(to - 10) / 2, 1, 0}, rewind));
    }
  }
  SECTION("across changes of shape") {
    for (const Fixed height : {1_fx, 1.8_fx, 1_fx}) {
      world().make_character(target, {.height = height});
      match.step(3);
    }
    for (int rewind = 0; rewind < 15; ++rewind) {
      CAPTURE(rewind);
      CHECK(is_hit({-10, 1.5_fx, 0}, rewind) == (rewind > 9 || (rewind > 3 && rewind <= 6)));
    }
    match.step(20);
    CHECK_FALSE(is_hit({-10, 1.5_fx, 0}, 15));
  }
}

TEST_CASE("a restore or a keyframe among platforms, hulls and a map gives the same bits") {
  const Terrain terrain({});
  Site site(terrain.draft());
  Random random(1);
  std::vector<ActorId> decks;
  for (int count = 0; count < 8; ++count) {
    const Vec3 place = terrain.somewhere(random);
    decks.push_back(site.box(place - Vec3{2, 1, 2}, place + Vec3{2, 1, 2}));
    site.world().set(decks.back(), Roll{10_deg});
    site.world().set(decks.back(), Platform{{1, 2, 0}, 1, 0, 20});
    site.head(site.walker(place + Vec3{0, 3, 0}), forward(random.angle()));
  }
  site.match.step(30);
  Simulation& simulation = site.match.simulation();
  Snapshot saved;
  simulation.save(saved);
  const StateImage image = simulation.image();
  const std::uint64_t played = site.match.step(90).simulation().hash();

  site.world().set(decks[0], Hull{{{0, 0, 0}, {9, 0, 0}, {0, 9, 0}, {0, 0, 9}}});
  site.world().destroy(decks[1]);
  site.match.step();
  simulation.restore(saved);
  CHECK(site.match.step(90).simulation().hash() == played);
  simulation.load(image);
  CHECK(site.match.step(90).simulation().hash() == played);
}

}  // namespace reprise::test
