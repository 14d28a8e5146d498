// Maps and hulls: queries, routes, and the file.

#include <cstring>

#include "maps/map_format.hpp"
#include "site.hpp"
#include "state/hash.hpp"

namespace reprise::test {
namespace {

Vec3 any_direction(Random& random) {
  const Angle yaw = random.angle();
  return forward(yaw, random.angle());
}

/// Level ground, where each `.` is a square metre that can be walked on. Rows run along +X.
std::shared_ptr<const Map> floor_plan(const std::vector<std::string>& rows) {
  MapDraft draft;
  for (std::size_t z = 0; z < rows.size(); ++z) {
    for (std::size_t x = 0; x < rows[z].size(); ++x) {
      const std::array<Vec3, 4> quad{{{x, 0, z}, {x, 0, z + 1}, {x + 1, 0, z + 1}, {x + 1, 0, z}}};
      if (rows[z][x] == '.') {
        add_quad(draft, quad);
        draft.polygons.push_back({{quad.begin(), quad.end()}});
      }
    }
  }
  return make_map(draft);
}

}  // namespace

TEST_CASE("a ray meets a map where its ground is, and never slips between triangles") {
  const Terrain terrain({.origin = GENERATE(Vec3{}, Vec3{-8000, 5000, 8000})});
  Site site(terrain.draft());
  Random random(1);
  for (int round = 0; round < 1000; ++round) {
    // At a corner, along an edge, or anywhere.
    const int x = random.integer(1, 30);
    const int z = random.integer(1, 30);
    const Vec3 aim = round % 2 == 0 ? terrain.somewhere(random)
                                    : lerp(terrain.corner(x, z), terrain.corner(x + 1, z + 1),
                                           Fixed(round % 3) / 2);
    // Steeper than any cliff, so that it grazes none.
    const Vec3 from = aim + (forward(random.angle()) * (round % 5)) / 8 + Vec3{0, 12, 0};
    const RayHit hit =
        site.world().raycast({from, normalized(aim - from), 1000}).value_or(RayHit{});
    CAPTURE(from, aim);
    CHECK((hit.actor == map_actor(site.world()) && hit.surface == Name("grass")));
    CHECK((near(hit.point, aim, 0.002_fx) && hit.normal.y > 0));
  }
}

TEST_CASE("a sweep over a map stops where its sphere first overlaps it") {
  const Terrain terrain({.origin = GENERATE(Vec3{}, Vec3{5000, 0, 5000})});
  const std::shared_ptr<const Map> map = make_map(terrain.draft());
  Random random(2);
  for (int round = 0; round < 300; ++round) {
    const Fixed radius = random.between(0.05_fx, 1);
    const Vec3 from = terrain.somewhere(random) + Vec3{0, 3, 0};
    const Ray ray{from, any_direction(random), 10};
    const std::optional<RayHit> hit = map->cast(ray, radius);
    CHECK((!hit || map->overlaps(hit->point, Shape::sphere(radius + 0.001_fx))));
    for (Fixed along = 0; along < (hit ? hit->distance : ray.length); along += 0.25_fx) {
      REQUIRE_FALSE(
          map->overlaps(from + (ray.direction * along), Shape::sphere(radius - 0.001_fx)));
    }
  }
}

TEST_CASE_METHOD(Site,
                 "a box that is a hull answers queries as the plain box does, turned with it") {
  const ActorId turned = world().spawn_box({}, {2, 4, 6});
  const bool by_points = GENERATE(false, true);
  Hull hull{.surface = "steel"};
  for (int corner = 0; by_points && corner < 8; ++corner) {
    hull.points.push_back(
        {corner % 2 == 0 ? 1 : -1, corner / 2 % 2 == 0 ? 2 : -2, corner < 4 ? 3 : -3});
    hull.points.push_back(corner % 2 == 0 ? Vec3{1, 0, 0} : hull.points[0]);
  }
  world().set(turned, hull);
  world().set(turned, Transform{{}, 90_deg, 90_deg});
  const Body plain{turned, {}, Shape::box({4, 6, 2})};
  Random random(3);
  const auto somewhere = [&](Fixed reach) {
    const Vec3 way = any_direction(random);
    return way * random.between(0, reach);
  };
  int hits = 0;
  for (int round = 0; round < 400; ++round) {
    const Vec3 from = somewhere(7);
    const Ray ray{from, normalized(somewhere(4) - from), 20};
    const Fixed radius = round % 2 == 0 ? 0 : random.between(0.1_fx, 1);
    const std::optional<RayHit> expected = cast(ray, radius, plain);
    const std::optional<RayHit> hit = world().sweep(ray, radius);
    REQUIRE(hit.has_value() == expected.has_value());
    if (hit && expected) {
      CHECK((near(hit->distance, expected->distance) &&
             near(hit->normal, expected->normal, 0.03_fx)));
      CHECK(hit->surface == Name("steel"));
      ++hits;
    }
    const Vec3 size = somewhere(2);
    const Shape shape{
        round % 3 == 0 ? Vec3{0, abs(size.y), 0} : Vec3{abs(size.x), abs(size.y), abs(size.z)},
        radius};
    CHECK(world().overlap(from, shape).empty() != overlaps({{}, from, shape}, plain));
  }
  CHECK(hits > 200);
}

TEST_CASE_METHOD(Site, "a trigger that is a hull reports only what is within its own faces") {
  const ActorId zone = world().spawn(
      {{}, 45_deg}, Collider::trigger(Shape::box({10, 2, 1}), channel::scenery), Hull{});
  const ActorId crate = world().spawn_box({3, 0, 3}, {1, 1, 1});
  if (GENERATE(false, true)) {
    world().set<Hull>(crate);
  }
  CHECK(match.step().events<OverlapBegan>().empty());
  world().move(crate, {3, 0, -3});
  REQUIRE(match.step().events<OverlapBegan>().size() == 1);
  CHECK(match.events<OverlapBegan>()[0].first == zone);
}

TEST_CASE_METHOD(Site, "a flat or a huge hull is refused") {
  CHECK_THROWS_WITH(world().set(floor(), Hull{{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}}}),
                    contains("one plane"));
  CHECK_THROWS_WITH(world().set(floor(), Hull{{{0, 2000, 0}}}), contains("within 1024 m"));
  const Level level{"flat", "flat.toml", {{"Box", {{"Hull", "points[0].x", "1", 7}}, 5}}};
  CHECK_THROWS_WITH(Simulation(walking_game(), {.levels = {level}}),
                    contains("flat.toml:7: a Hull needs"));
}

TEST_CASE("a map blocks cameras, lasts as long as its level, and needs engine rules 2") {
  Game game = walking_game();
  const Level level = level_on(profile({{-20, 0}, {2, 0}, {2, 9}}));
  TestMatch match(game, {.levels = {level}});
  World& world = match.world();
  const ControllerId player = match.join(0);
  world.set(player, CameraChannel{{third_person(channel::scenery)}});
  match.send(0, InputEvent::aim(90_deg, 0_deg)).step();
  CHECK(near(view_of(world, player).value_or(View{}).position.x, 1.8_fx));

  world.destroy(map_actor(world));
  CHECK(map_of(match.step().world()) == level.map.get());
  CHECK(world.overlap({}, Shape::sphere(1), {channel::scenery}).at(0) == map_actor(world));
  CHECK(world.overlap({}, Shape::sphere(1), {channel::scenery, {map_actor(world)}}).empty());
  world.open_level("floor");
  CHECK(map_of(match.step().world()) == nullptr);
  CHECK_THROWS_WITH(Simulation(game, {.levels = {level}, .engine_rules = 1}),
                    contains("needs engine rules 2"));
}

TEST_CASE("a match has the tables of hulls and platforms only if it can use them") {
  const Game game = walking_game();
  const auto has_table = [&](const std::string& component, const char* table) {
    const Level level{"one", "one.toml", {{"Box", {{component}}}}};
    return find_table(Simulation(game, {.levels = {level}}).description(), table) != nullptr;
  };
  CHECK(has_table("hull", "Hull"));
  CHECK_FALSE(has_table("Hull", "Platform"));
  CHECK_FALSE(has_table("Tags", "Hull"));
  CHECK_FALSE(has_table("Tags", "engine:map"));
}

TEST_CASE("a route is pulled tight round corners, and there is none to an island") {
  const std::shared_ptr<const Map> map = floor_plan({"......#.",  //
                                                     "#####.#.",  //
                                                     "......##"});
  const Vec3 from{0.5_fx, 0, 0.5_fx};
  const Vec3 to{0.5_fx, 0, 2.5_fx};
  const Route route = map->route(from + Vec3{0, 1, 0}, to);
  CHECK(route.outcome == Route::Outcome::found);
  CHECK(route.points == std::vector<Vec3>{from, {5, 0, 1}, {5, 0, 2}, to});
  CHECK(map->route(from, from).points == std::vector{from});
  CHECK(map->route(from, {7.5_fx, 0, 0.5_fx}).outcome == Route::Outcome::no_way);
  CHECK(map->route(from, {0, 5, 0}).outcome == Route::Outcome::no_way);

  CHECK(map->is_straight_walk(from, {5.9_fx, 0, 0.9_fx}));
  CHECK_FALSE(map->is_straight_walk(from, to));
  for (std::size_t leg = 1; leg < route.points.size(); ++leg) {
    CHECK(map->is_straight_walk(route.points[leg - 1], route.points[leg]));
  }
  CHECK(map->nearest_walkable({2.5_fx, 1, 1.25_fx}) == Vec3{2.5_fx, 0, 1});
  CHECK_FALSE(map->nearest_walkable({-3, 0, 0}));
  CHECK(map->nearest_walkable({-3, 0, 0}, 4) == Vec3{});

  const Route cut_short = map->route(from, to, 3);
  CHECK((cut_short.outcome == Route::Outcome::unfinished && cut_short.work == 3));
}

TEST_CASE("each leg of a route keeps to walkable ground") {
  const Terrain terrain({.origin = GENERATE(Vec3{}, Vec3{5000, 0, -5000})});
  const std::shared_ptr<const Map> map = make_map(terrain.draft());
  Random random(4);
  for (int round = 0; round < 100; ++round) {
    const Vec3 from = map->random_walkable(random).value_or(Vec3{});
    const Vec3 to = map->random_walkable(random).value_or(Vec3{});
    const auto [outcome, points, work] = map->route(from, to);
    REQUIRE(outcome == Route::Outcome::found);
    CHECK((near(points.front(), from) && near(points.back(), to)));
    for (std::size_t leg = 1; leg < points.size(); ++leg) {
      CHECK(near(points[leg].y, terrain.height_at(points[leg])));
      Vec3 along = lerp(points[leg - 1], points[leg], 0.37_fx);
      along.y = terrain.height_at(along);
      CHECK(near(map->nearest_walkable(along).value_or(Vec3{}), along, 0.05_fx));
    }
    CHECK((points.size() > 2 || map->is_straight_walk(from, to)));
  }
}

TEST_CASE("a tick's routes share a bound on their work") {
  const Terrain terrain({.roughness = 0});
  Site site(terrain.draft());
  for (int tick = 0; tick < 2; ++tick) {
    std::uint32_t work = 0;
    Route route;
    do {
      route = find_route(site.world(), terrain.corner(1, 1), terrain.corner(30, 25));
      work += route.work;
    } while (route.outcome == Route::Outcome::found);
    CHECK(route.outcome == Route::Outcome::unfinished);
    CHECK(work == route_work_per_tick);
    site.match.step();
  }
}

TEST_CASE("a damaged map is refused by name, and one with a true checksum is at least safe") {
  const std::shared_ptr<const Map> map = make_map(Terrain({.cells = 3}).draft());
  const std::vector whole(map->bytes().begin(), map->bytes().end());
  Random random(5);
  int opened = 0;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    CHECK_THROWS_WITH(Map::open(std::span(whole).first(at), "a.map"),
                      contains("the map 'a.map' is"));
    std::vector<std::byte> bytes = whole;
    bytes[at] ^= static_cast<std::byte>(random.integer(1, 255));
    CHECK_THROWS_WITH(Map::open(bytes, "a.map"), contains("the map 'a.map' is"));
    const std::uint64_t hash = detail::hash_bytes(std::span(bytes).subspan(map_format::head_bytes));
    std::memcpy(&bytes[map_format::magic.size()], &hash, sizeof hash);
    try {
      const std::shared_ptr<const Map> odd = Map::open(bytes, "a.map");
      odd->cast({{1, 9, 1}, {0, -1, 0}, 20}, 0.5_fx);
      const Vec3 from = odd->random_walkable(random).value_or(Vec3{});
      odd->route(from, odd->random_walkable(random).value_or(Vec3{}));
      ++opened;
    } catch (const InputError& error) {
      CHECK_THAT(error.what(), contains("the map 'a.map' is"));
    }
  }
  CHECK(opened > 0);
}

}  // namespace reprise::test
