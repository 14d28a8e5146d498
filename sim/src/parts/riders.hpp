#pragma once

#include <boost/container/flat_map.hpp>

#include "parts/movement.hpp"

namespace reprise::detail {

/// Has scenery that moves carry those who stand on it, and push those in its way. It does so as the
/// scenery is moved, so it keeps nothing past a tick, and works from any step of the tick.
class Riders {
 public:
  Riders(Store& store, Space& space, const Movement& movement, int tick_rate);

  void follow(ActorId scenery, const Posture& before);
  void close_tick() { carriers_.clear(); }

 private:
  /// How far the scenery moves one character. `drag` is how far it has moved at that place.
  Point effect_on(const Nearby& nearby, const BroadPhase::Proxy& scenery, const Figure& figure,
                  ActorId rider, const Point& drag);
  void move(ActorId rider, const BroadPhase::Proxy& scenery, const Point& drag);

  Space& space_;
  const Movement& movement_;
  std::int64_t longest_move_;
  const Rows<CharacterTuning> tunings_;
  Rows<Character> characters_;
  Rows<Transform> transforms_;
  /// By rider: what has moved it on this tick. On a deck of planks, only the first may carry it.
  boost::container::flat_map<ActorId, ActorId> carriers_;
  Obstacles obstacles_;  ///< scratch space
};

}  // namespace reprise::detail
