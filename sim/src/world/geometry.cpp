// The functions of geometry.hpp and map.hpp that take a World.

#include "world/engine.hpp"

namespace reprise {

void step_character(const World& world, ActorId actor, Vec3& feet, Character& character,
                    const CharacterTuning& tuning, const MoveIntent& intent) {
  detail::Engine::of(world).movement().walk_one(actor, feet, character, tuning, intent);
}

Facing facing_of(const World& world, ActorId actor) {
  const detail::Posture posture{world.get<Transform>(actor),
                                detail::Engine::of(world).meshes().roll_of(actor)};
  const auto [x, y, z] = posture.placement().basis.axes;
  return {detail::to_unit_vector(x), detail::to_unit_vector(y), -detail::to_unit_vector(z)};
}

const Map* map_of(const World& world) { return detail::Engine::of(world).meshes().map(); }

ActorId map_actor(const World& world) { return detail::Engine::of(world).meshes().map_actor(); }

Route find_route(World& world, Vec3 from, Vec3 to) {
  const Map* map = map_of(world);
  if (map == nullptr) {
    return {};
  }
  std::uint32_t& done = detail::Engine::of(world).route_work();
  Route route = map->route(from, to, route_work_per_tick - done);
  done += route.work;
  detail::Engine::of(world).sketch_route(route.points);
  return route;
}

}  // namespace reprise
