// Map files. The input draws some ground beside a sample's, and then changes bytes of the file,
// whose checksum is repaired. A map that opens is used for rays, routes and characters' steps.

#include <cstring>
#include <reprise/reprise.hpp>
#include <reprise/testing.hpp>

#include "changes.hpp"
#include "maps/map_format.hpp"
#include "state/hash.hpp"
#include "support/terrain.hpp"

namespace reprise::test {
namespace {

/// On a grid whose pitch is anything from the least length to one that spans the world.
Vec3 any_place(Choices& in, unsigned shift) {
  const auto part = [&] {
    return clamp(Fixed::from_raw(in.any<std::int8_t>() * (std::int64_t{1} << shift)), -world_extent,
                 world_extent);
  };
  return {part(), part(), part()};
}

Bytes map_file(Choices& in) {
  MapDraft draft = Terrain({.cells = 3, .roughness = 0.1_fx}).draft();
  for (unsigned left = in.below(8); left > 0; --left) {
    const unsigned shift = in.below(25);
    const std::array corners{any_place(in, shift), any_place(in, shift), any_place(in, shift)};
    draft.triangles.push_back({corners});
    draft.polygons.push_back({{corners.begin(), corners.end()}});
  }
  const std::shared_ptr<const Map> map = make_map(draft);
  Bytes file = patched({map->bytes().begin(), map->bytes().end()}, in.rest());
  const std::uint64_t hash = detail::hash_bytes(ByteView(file).subspan(map_format::head_bytes));
  std::memcpy(&file[map_format::magic.size()], &hash, sizeof hash);
  return file;
}

Vec3 on_a_triangle(const Map& map, Random& random) {
  const auto [a, b, c] =
      map.triangle(random.below(static_cast<std::uint32_t>(map.triangle_count()))).corners;
  const Vec3 on_edge = lerp(a, b, random.between(0, 1));
  const Vec3 within = lerp(on_edge, c, random.between(0, 1));
  return random.below(4) == 0 ? a : within;
}

void query(const Map& map, Random& random) {
  const Vec3 at = on_a_triangle(map, random);
  const Angle yaw = random.angle();
  const Vec3 way = forward(yaw, random.angle());
  for (const Fixed radius : {0_fx, 0.4_fx}) {
    const Ray ray{at - (way * 3), way, 2 * world_extent};
    const std::optional<RayHit> hit = map.cast(ray, radius);
    require(!hit || (hit->distance >= 0 && hit->distance <= ray.length));
    map.overlaps(at + way, {{0.5_fx, 1, 0}, radius});
  }
  const Vec3 from = map.random_walkable(random).value_or(at);
  for (const Vec3 to : {at, map.random_walkable(random).value_or(at)}) {
    map.is_straight_walk(from, to);
    const std::uint32_t max_work = random.below(16);
    const Route route = map.route(from, to, max_work);
    require(route.work <= max_work &&
            route.points.empty() == (route.outcome == Route::Outcome::no_way));
  }
}

void walk(const std::shared_ptr<const Map>& map, Random& random) {
  Game game("hike");
  game.bindings.move_and_look();
  TestMatch match(game, {.levels = {{.name = "map", .source = "map", .map = map}}});
  for (int count = 0; count < 3; ++count) {
    const ActorId hiker = match.world().spawn<Walker>({on_a_triangle(*map, random)});
    MoveIntent intent{{0, 1}, random.angle()};
    intent.set(Button::jump, count == 0);
    match.world().set(hiker, intent);
  }
  match.step(12);
}

}  // namespace
}  // namespace reprise::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace reprise;
  test::Choices in(std::as_bytes(std::span(data, size)));
  Random random(in.any<std::uint8_t>());
  const Bytes file = test::map_file(in);
  std::shared_ptr<const Map> map;
  try {
    map = Map::open(file, "a.map");
  } catch (const InputError& error) {
    test::require(std::string_view(error.what()).starts_with("the map 'a.map' is"));
    return 0;
  }
  for (int round = 0; round < 6; ++round) {
    test::query(*map, random);
  }
  test::walk(map, random);
  return 0;
}
