#include "parts/meshes.hpp"

#include "maps/map_content.hpp"

namespace reprise::detail {

Meshes::Meshes(Store& store, const MatchConfig& config)
    : config_(config),
      transforms_(store.rows<Transform>()),
      colliders_(store.rows<Collider>()),
      hulls_(store.find(row_type<Hull>)),
      open_(store.find(row_type<OpenMap>)) {}

bool Meshes::open_map(const Map& map, ActorId actor) {
  if (open_ != nullptr) {
    open_->write_row<OpenMap>(0) = {actor, map.hash()};
  }
  return open_ != nullptr;
}

const Map* Meshes::find_map() const {
  for (const LevelMap& level : config_.maps()) {
    if (level.map->hash() == open_->read<OpenMap>()->hash) {
      return level.map.get();
    }
  }
  return nullptr;
}

const Mesh* Meshes::find_mesh() const {
  const Map* open = find_map();
  return open == nullptr ? nullptr : &open->content().mesh;
}

const Mesh& Meshes::hull_of(ActorId actor) const {
  return hull_at(actor, transforms_.at(actor.value), colliders_.at(actor.value));
}

[[gnu::noinline]] const Mesh& Meshes::hull_at(ActorId actor, const Transform& transform,
                                              const Collider& collider) const {
  return placed_[actor.value].at(hulls_->read<Hull>()[hulls_->find(actor.value)], collider,
                                 transform);
}

void Meshes::close_tick() {
  if (hulls_ != nullptr && placed_.size() > 2 * std::size_t{hulls_->size()}) {
    std::erase_if(placed_, [this](const auto& entry) { return !has_hull({{entry.first}}); });
  }
}

void Meshes::check_state(const Require& require) const {
  require(!map_actor() || map() != nullptr, "the map is not one of this match's");
}

}  // namespace reprise::detail
