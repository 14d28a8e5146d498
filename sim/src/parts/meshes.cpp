#include "parts/meshes.hpp"

#include "maps/map_content.hpp"

namespace reprise::detail {

Meshes::Meshes(Store& store, const MatchConfig& config)
    : config_(config),
      transforms_(store.rows<Transform>()),
      colliders_(store.rows<Collider>()),
      hulls_(store.find(row_type<Hull>)),
      compounds_(store.find(row_type<Compound>)),
      rolls_(store.find(row_type<Roll>)),
      any_turn_(hulls_ != nullptr || compounds_ != nullptr || rolls_ != nullptr),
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
  return open == nullptr ? nullptr : &MapContent::of(*open).mesh;
}

const Mesh& Meshes::hull_of(ActorId actor) const {
  return hull_at(actor, posture_of(actor), colliders_.at(actor.value));
}

[[gnu::noinline]] const Mesh& Meshes::hull_at(ActorId actor, const Posture& posture,
                                              const Collider& collider) const {
  return placed_[actor.value].at(form_of(actor, collider), posture);
}

bool Meshes::forms_replaced() const {
  return (hulls_ != nullptr && hulls_->replaced.any()) ||
         (compounds_ != nullptr && compounds_->replaced.any()) ||
         (rolls_ != nullptr && rolls_->replaced.keys_from != Table::absent);
}

void Meshes::close_tick() {
  if (placed_.size() > 2 * std::size_t{colliders_.size()}) {
    std::erase_if(placed_, [this](const auto& entry) { return !colliders_.has(entry.first); });
  }
}

void Meshes::check_state(const Require& require) const {
  require(!map_actor() || map() != nullptr, "the map is not one of this match's");
}

}  // namespace reprise::detail
