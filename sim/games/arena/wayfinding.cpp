// How the AI gets about a level that has a map.

#include <reprise/map.hpp>

#include "arena.hpp"

namespace reprise::games::deathmatch {

std::optional<Angle> way_towards(World& world, Vec3 here, Vec3 there) {
  // A corner that is nearer than this has been reached, and turning for it would mean turning back.
  constexpr Fixed near = 0.3_fx;
  const Route route = find_route(world, here, there);
  for (std::size_t corner = 1; corner < route.points.size(); ++corner) {
    if (const Vec3 line = flat(route.points[corner] - here); length(line) > near) {
      return yaw_of(line);
    }
  }
  return std::nullopt;
}

bool has_ground_ahead(const World& world, Vec3 here, Angle way) {
  const Map* map = map_of(world);
  if (map == nullptr || !map->nearest_walkable(here)) {
    return true;
  }
  const std::optional<Vec3> ahead = map->nearest_walkable(here + (forward(way) * 1.5_fx), 0.5_fx);
  return ahead && map->is_straight_walk(here, *ahead);
}

}  // namespace reprise::games::deathmatch
