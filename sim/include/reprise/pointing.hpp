#pragma once

#include "reprise/math/vector.hpp"
#include "reprise/state/declare.hpp"
#include "reprise/state/handles.hpp"

namespace reprise {

class World;

/// What a player pointed at: a place, and the actor there if any. It may be a field of any declared
/// struct. A client makes one with `pick`, in `<reprise/picking.hpp>`.
struct Pointing {
  Vec3 point;
  ActorId actor;  ///< none for scenery and the ground

  /// A client can send anything. This is what a game can act on: the point kept within
  /// `world_extent`, and the actor only if `World::sees` it for that seat.
  [[nodiscard]] Pointing checked(const World& world, SeatId seat) const;

  friend constexpr bool operator==(const Pointing&, const Pointing&) = default;
};
REPRISE_STRUCT(Pointing, point, actor)

}  // namespace reprise
