#pragma once

#include <map>

#include "game/hulls.hpp"
#include "parts/store.hpp"

namespace reprise::detail {

/// The facets of a match: those of its open map, and of its actors' hulls.
class Meshes {
 public:
  /// How the map meets colliders.
  static constexpr Collider map_collider{};

  Meshes(Store& store, const MatchConfig& config);

  /// False under rules that have no maps.
  bool open_map(const Map& map, ActorId actor);
  const Map* map() const { return open_ == nullptr ? nullptr : find_map(); }
  /// Null if there is no map.
  const Mesh* map_mesh() const { return open_ == nullptr ? nullptr : find_mesh(); }
  ActorId map_actor() const { return open_ == nullptr ? ActorId() : open_->read<OpenMap>()->actor; }

  bool has_hull(ActorId actor) const {
    return hulls_ != nullptr && hulls_->find(actor.value) != Table::absent;
  }
  /// These last until the same actor's hull is next asked for, or the tick ends.
  const Mesh& hull_of(ActorId actor) const;
  const Mesh& hull_at(ActorId actor, const Transform& transform, const Collider& collider) const;
  /// Whether a restore has touched any.
  bool hulls_replaced() const { return hulls_ != nullptr && hulls_->replaced.any(); }

  /// Forgets the facets of hulls that have gone.
  void close_tick();
  void check_state(const Require& require) const;

 private:
  const Map* find_map() const;
  const Mesh* find_mesh() const;

  const MatchConfig& config_;
  const Rows<Transform> transforms_;
  const Rows<Collider> colliders_;
  const Column* hulls_;
  Column* open_;
  /// By actor. Each is checked against the state as it is used.
  mutable std::map<std::uint32_t, PlacedHull> placed_;
};

}  // namespace reprise::detail
