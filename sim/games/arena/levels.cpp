// The two levels, both laid out from the seed: a yard of crates and a hall of pillars.

#include <reprise/map.hpp>

#include "arena.hpp"

namespace reprise::games::deathmatch {
namespace {

constexpr Fixed wall_height = 4;
/// Boxes keep this far from each other and the walls, so that no part of the floor is shut off.
constexpr Fixed alley = 1.2_fx;

struct Style {
  Fixed narrowest, widest, lowest, tallest;
  std::uint32_t colour;
};

/// So many for each 32 by 32 metres of floor.
int scaled(const World& world, Fixed each) {
  const Fixed plots = world.setting(settings::size) / 32;
  return static_cast<int>((each * plots * plots).round());
}

int box_count(const World& world) { return scaled(world, world.setting(settings::boxes)); }
int pack_count(const World& world) { return std::max(scaled(world, 1), 1); }
int buggy_count(const World& world) { return std::max(scaled(world, 0.25_fx), 1); }

void add_box(World& world, Vec3 centre, Vec3 size, std::uint32_t colour) {
  world.set(world.spawn_box(centre, size), Appearance{colour});
}

void build_floor_and_walls(World& world) {
  constexpr std::uint32_t wall_colour = 0x59657A;
  const Fixed outer = world.setting(settings::size) + 2;
  add_box(world, {0, -0.5_fx, 0}, {outer, 1, outer}, 0x3B4455);
  for (const Fixed edge : {(1 - outer) / 2, (outer - 1) / 2}) {
    add_box(world, {edge, wall_height / 2, 0}, {1, wall_height, outer}, wall_colour);
    add_box(world, {0, wall_height / 2, edge}, {outer, wall_height, 1}, wall_colour);
  }
}

/// Gives each box a cell of a grid to itself, the cells picked at random.
void scatter_boxes(World& world, const Style& style) {
  Random& random = world.random(layout_stream);
  int left = box_count(world);
  const auto across = static_cast<int>(sqrt(left).floor()) + 1;
  const Fixed span = world.setting(settings::size) - alley;
  const Fixed cell = span / across;
  const Fixed room = cell - alley;
  const auto extent = [&](int index) {
    const Fixed width = min(random.between(style.narrowest, style.widest), room);
    const Fixed shift = (room - width) * random.between(-0.5_fx, 0.5_fx);
    return std::pair((cell * (index + 0.5_fx)) - (span / 2) + shift, width);
  };
  for (int cells = across * across; cells > 0; --cells) {
    if (random.integer(1, cells) > left) {
      continue;
    }
    --left;
    const auto [x, width] = extent((cells - 1) % across);
    const auto [z, depth] = extent((cells - 1) / across);
    const Fixed height = random.between(style.lowest, style.tallest);
    add_box(world, {x, height / 2, z}, {width, height, depth}, style.colour);
  }
}

void build(World& world, const Style& style) {
  build_floor_and_walls(world);
  scatter_boxes(world, style);
  Random& random = world.random(layout_stream);
  for (int i = 0; i < pack_count(world); ++i) {
    world.spawn<HealthPack>({free_spot(world, random, 0.6_fx)});
  }
  // The first buggy is parked in a corner, clear of where soldiers start.
  const Fixed corner = (world.setting(settings::size) / 2) - 1;
  for (int i = 0; i < buggy_count(world); ++i) {
    const bool parks = i == 0 && has_room(world, {corner, 0, corner}, 0.9_fx);
    world.spawn<Buggy>({parks ? Vec3{corner, 0, corner} : free_spot(world, random, 0.9_fx)});
  }
}

}  // namespace

bool has_room(const World& world, Vec3 feet, Fixed radius) {
  constexpr Fixed height = 1.7_fx;
  const Vec3 centre = feet + Vec3{0, (height / 2) + 0.05_fx, 0};
  const Vec3 size{2 * radius, height, 2 * radius};
  const Map* map = map_of(world);
  // The corners of a box would be in any slope of the map.
  return world.overlap(centre, Shape::box(size), {channel::solid, {map_actor(world)}}).empty() &&
         (map == nullptr ||
          !map->overlaps(centre + Vec3{0, 0.25_fx, 0}, Shape::capsule(0.35_fx, 1.3_fx)));
}

Vec3 free_spot(const World& world, Random& random, Fixed radius) {
  constexpr int attempts = 48;
  const Fixed size = world.setting(settings::size);
  const Fixed reach = (size / 2) - min(size / 4, 6);
  const Map* map = map_of(world);
  Vec3 spot;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    if (const std::optional<Vec3> walkable =
            map != nullptr ? map->random_walkable(random) : std::nullopt) {
      spot = *walkable;
    } else {
      spot.x = random.between(-reach, reach);
      spot.z = random.between(-reach, reach);
    }
    // Elbow room at first, and then any that will do.
    if (has_room(world, spot, attempt < attempts / 3 ? radius + 1 : radius)) {
      return spot;
    }
  }
  // A map may have a ceiling there.
  return map != nullptr ? spot : spot + Vec3{0, wall_height - 1, 0};
}

void add_levels(Game& game) {
  game.random_stream(layout_stream)
      .level("yard", [](World& world) { build(world, {1, 3, 0.8_fx, 2.4_fx, 0xB08D57}); })
      .level("hall", [](World& world) { build(world, {0.8_fx, 1.6_fx, 3, 3, 0x8FA3BF}); });
  game.actor_limit = [](const World& world) {
    return 16 + box_count(world) + (2 * pack_count(world)) + buggy_count(world);
  };
}

}  // namespace reprise::games::deathmatch
