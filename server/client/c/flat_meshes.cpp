#include "flat_meshes.hpp"

#include "flat_scene.hpp"
#include "maps/map_content.hpp"
#include "replica/replica_tables.hpp"

namespace reprise::c_api {

std::optional<reprise_mesh> FlatMeshes::flatten(const Replica& replica, ActorId actor) {
  if (entries_.size() >= tidy_at_) {
    std::erase_if(entries_,
                  [&](const auto& entry) { return !replica.find<Entity>({entry.first}); });
    tidy_at_ = (2 * entries_.size()) + 1;
  }
  const Map* map = actor == replica.map_actor() ? replica.map() : nullptr;
  const std::optional<Collider> collider = replica.find<Collider>(actor);
  const ReplicaForm shape(replica, actor, collider.value_or(Collider{}));
  if (map == nullptr && !(collider && (shape.hull || shape.compound))) {
    return std::nullopt;
  }
  Entry& entry = entries_[actor.value];
  if (map == nullptr) {
    entry.map = 0;
    fill(entry, entry.hull.at(shape.form(), {}).facets());
  } else if (std::exchange(entry.map, map->hash()) != map->hash()) {
    fill(entry, detail::MapContent::of(*map).mesh.facets());
  }
  return reprise_mesh{.triangle_count = static_cast<std::uint32_t>(entry.surfaces.size()),
                      .revision = entry.revision,
                      .corners = entry.corners.data(),
                      .surfaces = entry.surfaces.data()};
}

void FlatMeshes::fill(Entry& entry, std::span<const detail::Facet> facets) {
  std::vector<float> corners(9 * facets.size());
  std::vector<std::uint32_t> surfaces(facets.size());
  for (std::size_t corner = 0; corner < 3 * facets.size(); ++corner) {
    write_vector(detail::to_vector(facets[corner / 3].corner(corner)), &corners[3 * corner]);
    surfaces[corner / 3] = facets[corner / 3].surface.hash;
  }
  if (corners != entry.corners || surfaces != entry.surfaces) {
    entry.corners = std::move(corners);
    entry.surfaces = std::move(surfaces);
    entry.revision = ++revisions_;
  }
}

}  // namespace reprise::c_api
