#pragma once

#include "parts/entities.hpp"

namespace reprise::detail {

/// The most ticks that a query can look back: 250 ms.
constexpr Fixed longest_rewind(int tick_rate) { return Fixed(tick_rate) / 4; }

/// Where the actors that have a `PositionHistory` stood on recent ticks.
class History {
 public:
  History(Store& store, const Entities& entities, int tick_rate);

  /// Call it as a tick ends.
  void record();

  bool follows(ActorId actor) const { return histories_.has(actor.value); }
  /// Calls `visit(actor, history, collider)` for each living actor that has both.
  template <class Visit>
  void each_collider(Visit visit) const {
    RowWalk<const Collider> collider(colliders_);
    const std::span<const std::uint32_t> actors = histories_.keys();
    for (std::uint32_t row = 0; row < actors.size(); ++row) {
      if (const ActorId actor{{actors[row]}};
          collider.seek(actor.value) && !entities_.is_destroyed(actor)) {
        visit(actor, histories_[row], *collider);
      }
    }
  }
  /// Where an actor stood `rewind` ticks before this one ends.
  Vec3 position(ActorId actor, const PositionHistory& history, Fixed rewind) const;

 private:
  Tick now() const { return clock_[0].tick; }

  const Entities& entities_;
  const Rows<Clock> clock_;
  const Rows<Transform> transforms_;
  const Rows<Collider> colliders_;
  Rows<PositionHistory> histories_;
  Fixed longest_rewind_;
  Tick stride_;  ///< ticks between samples: the ring spans the longest rewind at any tick rate
};

}  // namespace reprise::detail
