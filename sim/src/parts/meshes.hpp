#pragma once

#include <map>

#include "game/form_mesh.hpp"
#include "parts/store.hpp"

namespace reprise::detail {

/// The facets of a match: those of its open map, and of its actors that turn, which are hulls.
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

  Form form_of(ActorId actor, const Collider& collider) const {
    return {collider, find_in<Hull>(hulls_, actor), find_in<Compound>(compounds_, actor)};
  }
  Angle roll_of(ActorId actor) const {
    const Roll* roll = find_in<Roll>(rolls_, actor);
    return roll == nullptr ? Angle() : roll->angle;
  }
  Posture posture_of(ActorId actor) const { return {transforms_.at(actor.value), roll_of(actor)}; }
  bool is_hull(ActorId actor, const Collider& collider) const {
    return any_turn_ && form_of(actor, collider).turns(find_in<Roll>(rolls_, actor) != nullptr);
  }
  /// These last until the same actor's hull is next asked for, or the tick ends.
  const Mesh& hull_of(ActorId actor) const;
  const Mesh& hull_at(ActorId actor, const Posture& posture, const Collider& collider) const;
  /// Whether a restore has changed any shape, or which actors turn.
  bool forms_replaced() const;
  /// Null if the match has none.
  const Column* rolls() const { return rolls_; }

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
  const Column* compounds_;
  const Column* rolls_;
  bool any_turn_;
  Column* open_;
  /// By actor. Each is checked against the state as it is used.
  mutable std::map<std::uint32_t, FormMesh> placed_;
};

}  // namespace reprise::detail
