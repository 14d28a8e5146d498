#pragma once

#include <vector>

#include "collision/broad_phase.hpp"
#include "parts/entities.hpp"
#include "parts/meshes.hpp"

namespace reprise::detail {

/// Keeps the broad phase in step with the actors' places and colliders.
class Space {
 public:
  Space(Store& store, const Entities& entities, const Meshes& meshes);

  /// Call it after writing an actor's `Transform` or `Collider`, or what shapes that.
  void place(ActorId actor);
  /// A destroyed actor leaves queries at once, and `slots` when its rows go.
  void unplace(ActorId actor);
  void drop_destroyed() { std::erase(index().slots, no_slot); }

  const BroadPhase& broad_phase() const { return index().broad_phase; }
  /// Where the state has an actor's collider, even if it has been destroyed.
  Bounds bounds_of(std::uint32_t collider_row) const { return proxy_of(collider_row).solid.bounds; }
  /// Whoever shifts a proxy must move its actor's `Transform` alike.
  BroadPhase& broad_phase() { return index().broad_phase; }
  /// Null for an actor that has no collider, or has been destroyed.
  const BroadPhase::Proxy* proxy(ActorId actor) const;
  const Meshes& meshes() const { return meshes_; }
  /// Each collider's slot in the broad phase, by its row.
  std::span<const std::uint32_t> slots() const { return index().slots; }

  /// These two leave the work to the next reader.
  void drop_caches() { index_.owed = Work::rebuild; }
  void mend_caches_later() { index_.owed = std::max(index_.owed, Work::mend); }
  void rebuild_caches() { index(); }
  /// Checks the proxies of these actors.
  void check_caches(const Require& require, std::span<const std::uint32_t> actors) const;

 private:
  static constexpr std::uint32_t no_slot = UINT32_MAX;

  enum class Work : std::uint8_t { none, mend, rebuild };
  struct Index {
    Work owed = Work::none;
    BroadPhase broad_phase;
    std::vector<std::uint32_t> slots;
  };

  Index& index() const {
    if (index_.owed != Work::none) [[unlikely]] {
      update_index();
    }
    return index_;
  }
  [[gnu::noinline]] void update_index() const;
  void refile_from(std::uint32_t first_row) const;
  BroadPhase::Proxy proxy_of(std::uint32_t collider_row) const;
  BroadPhase::Proxy proxy_at(std::uint32_t collider_row, const Transform& transform) const;

  const Entities& entities_;
  const Meshes& meshes_;
  const Rows<Transform> transforms_;
  const Rows<Collider> colliders_;
  /// The one cache that a const `World` cannot do without. A restore is often followed by another,
  /// or by no query at all, so the first query builds it.
  mutable Index index_;
  mutable std::vector<std::uint32_t> old_slots_;  ///< scratch space
};

}  // namespace reprise::detail
