// The shapes in a replica: colliders, hulls and the map.

#include "game/form_mesh.hpp"
#include "replica/replica_tables.hpp"
#include "reprise/map.hpp"
#include "world/inspection.hpp"

namespace reprise {

void ReplicaWriter::take_maps(Replica& replica, const Simulation& simulation) {
  ReplicaMaps maps;
  for (const detail::LevelMap& level : inspection::maps(simulation)) {
    maps.push_back(level.map);
  }
  set_maps(replica, maps.empty() ? nullptr : std::make_shared<ReplicaMaps>(std::move(maps)));
}

const Map* Replica::map() const {
  if (const std::optional<detail::OpenMap> open = maps_ ? state<detail::OpenMap>() : std::nullopt) {
    for (const std::shared_ptr<const Map>& known : *maps_) {
      if (known->hash() == open->hash) {
        return known.get();
      }
    }
  }
  return nullptr;
}

ActorId Replica::map_actor() const {
  return maps_ ? state<detail::OpenMap>().value_or(detail::OpenMap{}).actor : ActorId();
}

std::optional<RayHit> Replica::cast(const Ray& ray, Fixed radius, ActorId actor,
                                    const Transform& place, Channels channels,
                                    std::optional<Angle> roll) const {
  if (const Map* open = actor == map_actor() ? map() : nullptr) {
    std::optional<RayHit> hit =
        (channels & channel::scenery) != 0 ? open->cast(ray, radius) : std::nullopt;
    if (hit) {
      hit->actor = actor;
    }
    return hit;
  }
  const std::optional<Collider> collider = find<Collider>(actor);
  if (!collider || (collider->channel & channels) == 0) {
    return std::nullopt;
  }
  const ReplicaForm shape(*this, actor, *collider);
  if (!shape.turns()) {
    return reprise::cast(ray, radius, {actor, place.position + collider->offset, collider->shape});
  }
  // Its facets take a while to find, so first a box that holds it however it is turned.
  const Fixed reach = shape.form().reach() + 0.01_fx;
  if (!reprise::cast(ray, radius, {actor, place.position, {{reach, reach, reach}}})) {
    return std::nullopt;
  }
  const detail::RawRay raw(ray);
  const std::optional<detail::Strike> strike =
      detail::FormMesh()
          .at(shape.form(), {place, roll.value_or(shape.roll.value_or(Angle()))})
          .cast(raw, detail::raw_radius(radius));
  return strike ? std::optional(detail::to_hit(raw, *strike, actor)) : std::nullopt;
}

}  // namespace reprise
