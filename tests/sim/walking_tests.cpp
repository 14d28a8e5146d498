// The mover of engine rules 2, among boxes, hulls and triangles.

#include "site.hpp"

namespace reprise::test {
namespace {

constexpr Vec3 east{1, 0, 0};
constexpr Vec3 far_out{5000, 1000, -5000};

MapDraft ramp(int degrees, Vec3 origin = {}) {
  const Angle slope = Angle::from_degrees(degrees);
  const Fixed run = 4 * cos(slope) / sin(slope);
  return profile({{-20, 0}, {0, 0}, {run, 4}, {run + 40, 4}}, origin);
}

/// Random walks and jumps, none of which may end inside or under the ground, or stuck.
void roam(const Terrain::Options& options, int ticks) {
  constexpr std::size_t count = 20;
  const Terrain terrain(options);
  Site site(terrain.draft());
  const Map& map = *map_of(site.world());
  Random random(options.seed);
  std::vector<ActorId> walkers;
  while (walkers.size() < count) {
    walkers.push_back(site.walker(terrain.somewhere(random)));
  }
  site.match.step(2);
  int faults = 0;
  std::vector<Vec3> anchors(count);
  std::vector<int> still(count);
  for (int tick = 0; tick < ticks && faults == 0; ++tick) {
    for (std::size_t at = 0; at < count; ++at) {
      const Vec3 feet = site.at(walkers[at]);
      still[at] = distance(feet, anchors[at]) < 0.3_fx ? still[at] + 1 : 0;
      anchors[at] = still[at] == 0 ? feet : anchors[at];
      if (feet.y < terrain.height_at(feet) - 0.002_fx || still[at] > 600 ||
          map.overlaps(feet + Vec3{0, 0.9_fx, 0}, Shape::capsule(0.399_fx, 1.798_fx))) {
        UNSCOPED_INFO("on tick " << tick << " at " << feet << ", still for " << still[at]);
        ++faults;
      }
      if (random.chance(0.05_fx)) {
        MoveIntent intent{{0, 1}, random.angle()};
        intent.set(Button::jump, random.chance(0.3_fx));
        intent.set(Button::sprint, random.chance(0.5_fx));
        site.world().set(walkers[at], intent);
      }
    }
    site.match.simulation().step({});
  }
  CHECK(faults == 0);
}

}  // namespace

TEST_CASE("a character walks up a slope as far as its limit, near the origin or 5 km out") {
  const Vec3 origin = GENERATE(Vec3{}, far_out);
  const auto [degrees, limit, climbs] = GENERATE(table<int, int, bool>({{20, 45, true},
                                                                        {45, 45, true},
                                                                        {47, 45, false},
                                                                        {70, 45, false},
                                                                        {55, 60, true},
                                                                        {30, 25, false}}));
  CAPTURE(degrees, limit);
  Site site(ramp(degrees, origin));
  const ActorId walker = site.walker(origin + Vec3{-2, 0, 0});
  site.world().set(walker, SlopeLimit{Angle::from_degrees(limit)});
  site.head(walker, east);
  site.match.step(2);
  site.run(300, [&] { REQUIRE(site.grounded(walker)); });
  CHECK(near(site.at(walker).y - origin.y, climbs ? 4 : 0, 0.001_fx));
}

TEST_CASE("a walk is the same to the bit 5 km out") {
  std::vector<Vec3> ends;
  for (const Vec3 origin : {Vec3{}, far_out}) {
    const Terrain terrain({.origin = origin});
    Site site(terrain.draft());
    const ActorId walker = site.walker(terrain.corner(16, 16) + Vec3{0, 1, 0});
    Random random(1);
    for (int leg = 0; leg < 40; ++leg) {
      site.head(walker, forward(random.angle()), leg % 3 == 0);
      site.match.step(30);
    }
    ends.push_back(site.at(walker) - origin);
  }
  CHECK(ends[0] == ends[1]);
}

TEST_CASE(
    "a character keeps to the ground downhill, stands still on a slope, and slides off a steep "
    "one") {
  Site gentle(ramp(44));
  const ActorId runner = gentle.walker({6, 4, 0});
  const ActorId idler = gentle.walker({2, 2.2_fx, 5});
  gentle.match.step(30);
  const Vec3 rest = gentle.at(idler);
  MoveIntent sprint{{0, 1}, yaw_of(-east)};
  sprint.set(Button::sprint);
  gentle.world().set(runner, sprint);
  gentle.run(120, [&] { REQUIRE(gentle.grounded(runner)); });
  CHECK(gentle.at(runner).y == 0);
  CHECK(gentle.at(idler) == rest);

  Site steep(ramp(55));
  const ActorId climber = steep.walker({2, 3.5_fx, 0});
  for (int jump = 0; jump < 40; ++jump) {
    steep.head(climber, east, jump % 2 == 0);
    steep.match.step(10);
    CHECK(steep.at(climber).y < (jump < 10 ? 3.6_fx : 1.1_fx));
  }
}

TEST_CASE("stairs of exactly the step height are climbed and kept to, and higher ones are not") {
  const Fixed rise = GENERATE(0.17_fx, 0.4_fx, 0.41_fx);
  const std::string kind = GENERATE("boxes", "triangles", "bevelled");
  CAPTURE(rise, kind);
  std::vector<Vec2> outline{{-20, 0}};
  for (int stair = 0; stair < 5; ++stair) {
    outline.push_back({stair, rise * stair});
    outline.push_back({stair + (kind == "bevelled" ? rise / 2 : 0), rise * (stair + 1)});
  }
  outline.push_back({40, rise * 5});
  Site site(profile(kind == "boxes" ? std::vector<Vec2>{{-20, 0}, {40, 0}} : outline));
  for (int stair = 0; kind == "boxes" && stair < 5; ++stair) {
    site.box({stair, 0, -5}, {40, rise * (stair + 1), 5});
  }
  const ActorId walker = site.walker({-2, 0, 0});
  site.head(walker, east);
  site.match.step(150);
  CHECK(near(site.at(walker).y, rise <= 0.4_fx ? rise * 5 : 0, 0.001_fx));
  site.head(walker, -east);
  site.run(180, [&] { REQUIRE(site.grounded(walker)); });
  CHECK(site.at(walker).y == 0);
}

TEST_CASE("a door of exactly a character's size is passed, and a lower one is not") {
  const Fixed height = GENERATE(1.8_fx, 1.79_fx);
  Site site;
  site.floor();
  const std::array parts{site.box({0, height, -3}, {1, 3, 3}),
                         site.box({0, 0, -3}, {1, 3, -0.4_fx}),
                         site.box({0, 0, 0.4_fx}, {1, 3, 3})};
  if (GENERATE(false, true)) {
    std::ranges::for_each(parts, [&](ActorId part) { site.world().set<Hull>(part); });
  }
  const ActorId walker = site.walker({-2, 0, 0});
  site.head(walker, east);
  site.match.step(90);
  CHECK((site.at(walker).x > 2) == (height == 1.8_fx));
}

TEST_CASE("seams make no difference to a slide or a jump, in any order") {
  const bool as_hulls = GENERATE(false, true);
  const auto end_with = [&](int pieces, bool backwards) {
    Site site;
    const Fixed length = Fixed(24) / pieces;
    const Fixed course = Fixed(6) / pieces;
    for (int at = 0; at < pieces * pieces; ++at) {
      const int index = backwards ? (pieces * pieces) - 1 - at : at;
      const Fixed x = length * (index % pieces);
      const Fixed y = course * (index / pieces);
      for (const ActorId part : {site.box({x, y, 0}, {x + length, y + course, 1}),
                                 site.box({x, -1 - y, -5}, {x + length, -y, 1})}) {
        if (as_hulls) {
          site.world().set<Hull>(part);
        }
      }
    }
    const ActorId walker = site.walker({1, 0, -1});
    for (int leg = 0; leg < 10; ++leg) {
      site.head(walker, {1, 0, 1}, leg % 2 == 1);
      site.match.step(27);
    }
    return site.at(walker);
  };
  const Vec3 whole = end_with(1, false);
  CHECK(whole.x > 12);
  CHECK(near(end_with(7, false), whole));
  CHECK(near(end_with(7, true), whole));
}

TEST_CASE("a ceiling ends a jump, and one that slopes down ends a walk") {
  MapDraft draft = profile({{-20, 0}, {20, 0}});
  std::ranges::copy(profile({{20, 0}, {0, 2.2_fx}, {-20, 2.2_fx}}).triangles,
                    std::back_inserter(draft.triangles));
  Site site(draft);
  const ActorId walker = site.walker({-2, 0, 0});
  site.match.step();
  site.head(walker, {}, true);
  Fixed highest;
  site.run(40, [&] { highest = max(highest, site.at(walker).y); });
  CHECK(near(highest, 0.4_fx, 0.001_fx));
  site.head(walker, east);
  site.match.step(200);
  CHECK(near(site.at(walker), {3.6_fx, 0, 0}, 0.1_fx));
}

TEST_CASE("nothing is thin enough to pass through, at any speed") {
  Site site(profile({{-200, 0}, {0, 0}, {0, 50}}));
  const ActorId walker = site.walker({-30, 40, 0});
  site.world().get<Character>(walker).velocity = {GENERATE(0_fx, 60_fx, 1000_fx), -1000, 0};
  site.match.step(60);
  CHECK(site.at(walker).y == 0);
  CHECK(site.at(walker).x < -0.399_fx);
}

TEST_CASE("one who starts inside scenery is put beside it or on it, by the shortest way") {
  SECTION("a box or a hull") {
    Site site;
    site.floor();
    const ActorId block = site.box({-3, 0, -3}, {3, 8, 3});
    const ActorId slab = site.box({20, 0, -20}, {60, 3, 20});
    if (GENERATE(false, true)) {
      site.world().set<Hull>(block);
      site.world().set<Hull>(slab);
    }
    const std::array walkers{site.walker({-10, -0.5_fx, 0}), site.walker({2, 0, 0}),
                             site.walker({40, 0.5_fx, 0})};
    site.match.step(2);
    CHECK(near(site.at(walkers[0]), {-10, 0, 0}));
    CHECK(near(site.at(walkers[1]), {3.4_fx, 0, 0}));
    CHECK(near(site.at(walkers[2]), {40, 3, 0}));
  }
  SECTION("a ceiling") {
    Site site;
    site.floor();
    const ActorId ceiling = site.box({-9, 3, -9}, {9, 3.3_fx, 9});
    if (GENERATE(false, true)) {
      site.world().set<Hull>(ceiling);
    }
    const ActorId walker = site.walker({0, 1.7_fx, 0});
    site.match.step(60);
    CHECK(site.at(walker) == Vec3{});
  }
  SECTION("the ground of a map") {
    Site site(profile({{-20, 0}, {20, 0}}));
    const ActorId walker = site.walker({0, GENERATE(-0.2_fx, -0.5_fx, -1.5_fx), 0});
    site.match.step(2);
    CHECK(near(site.at(walker), {}));
  }
}

TEST_CASE("those who start in one place part, even in a corridor") {
  Site site;
  site.floor();
  site.box({0.7_fx, 0, -50}, {2, 3, 50});
  site.box({-2, 0, -50}, {-0.7_fx, 3, 50});
  std::vector<ActorId> walkers;
  for (int left = GENERATE(2, 6); left > 0; --left) {
    walkers.push_back(site.walker({}));
  }
  site.match.step(240);
  for (const ActorId walker : walkers) {
    CHECK((abs(site.at(walker).x) < 0.301_fx && site.at(walker).y == 0));
    for (const ActorId other : walkers) {
      CHECK((other == walker || distance(site.at(walker), site.at(other)) > 0.79_fx));
    }
  }
}

TEST_CASE("step_character moves an actor as the engine would") {
  const Terrain terrain({});
  Site site(terrain.draft());
  const ActorId walker = site.walker(terrain.corner(8, 8) + Vec3{0, 1, 0});
  site.head(walker, {1, 0, 1});
  for (int tick = 0; tick < 300; ++tick) {
    Vec3 feet = site.at(walker);
    Character character = site.world().get<Character>(walker);
    step_character(site.world(), walker, feet, character, {}, site.world().get<MoveIntent>(walker));
    site.match.step();
    REQUIRE(feet == site.at(walker));
  }
}

TEST_CASE("random steps on rough ground never end inside it, under it or stuck") {
  roam({.seed = 1, .origin = far_out}, 700);
}

TEST_CASE("nor do a million of them", "[slow]") {
  const auto seed = GENERATE(range<std::uint64_t>(2, 12));
  CAPTURE(seed);
  const Fixed cell = seed % 3 == 0 ? 0.3_fx : Fixed(seed % 3);
  roam({seed, 48, cell, 0.1_fx * (1 + (seed % 5)), seed % 2 == 0 ? Vec3{} : far_out}, 5000);
}

}  // namespace reprise::test
