#pragma once

#include <boost/container/small_vector.hpp>

#include "game/form.hpp"
#include "parts/entities.hpp"

namespace reprise::detail {

/// The most ticks that a query can look back: 250 ms.
constexpr Fixed longest_rewind(int tick_rate) { return Fixed(tick_rate) / 4; }

/// What gets further than this in a tick, at 100 m/s, was put there. Clients draw it so too.
constexpr std::int64_t longest_move(int tick_rate) { return 100 * Fixed::raw_one / tick_rate; }

/// Where, and how, the actors that have a `PositionHistory` were on recent ticks.
class History {
 public:
  struct Past {
    Transform transform;
    const Collider* collider = nullptr;
    std::optional<Angle> roll{};  ///< none if it has not changed
  };

  History(Store& store, const Entities& entities, int tick_rate);

  /// Call it as a tick ends.
  void record();
  /// Notes how an actor that it follows was until now. Only rules that have the table may call it.
  void note_alteration(ActorId actor, const Posture& posture, const Collider& collider,
                       bool teleported);

  /// Whether a tick's move is much like that between its last two samples.
  bool is_steady(ActorId actor, const Point& way) const;

  bool follows(ActorId actor) const { return histories_.has(actor.value); }
  /// Calls `visit(actor, past)` for each living actor that it follows and that has a
  /// collider, as it was `rewind` ticks before this one ends.
  template <class Visit>
  void each_rewound(Fixed rewind, Visit visit) const {
    const Moment moment = moment_at(rewind);
    RowWalk<const Collider> collider(colliders_);
    const std::span<const std::uint32_t> actors = histories_.keys();
    for (std::uint32_t row = 0; row < actors.size(); ++row) {
      if (const ActorId actor{{actors[row]}};
          collider.seek(actor.value) && !entities_.is_destroyed(actor)) {
        Past past = past_of(actor, histories_[row], moment);
        past.collider = past.collider != nullptr ? past.collider : &*collider;
        visit(actor, past);
      }
    }
  }

 private:
  /// A time between two samples.
  struct Moment {
    Tick before = 0;
    Tick after = 0;
    Fixed share;
    Tick shown = 0;  ///< the first tick that ends no earlier
    /// Those after `before`, by actor and then in order.
    boost::container::small_vector<const Alteration*, 16> alterations{};
  };

  Tick now() const { return clock_[0].tick; }
  Moment moment_at(Fixed rewind) const;
  Past past_of(ActorId actor, const PositionHistory& history, const Moment& moment) const;
  void forget_old_alterations();

  const Entities& entities_;
  const Rows<Clock> clock_;
  const Rows<Transform> transforms_;
  const Rows<Collider> colliders_;
  Rows<PositionHistory> histories_;
  Column* alterations_;  ///< oldest first
  Fixed longest_rewind_;
  Tick stride_;  ///< ticks between samples: the ring spans the longest rewind at any tick rate
};

}  // namespace reprise::detail
