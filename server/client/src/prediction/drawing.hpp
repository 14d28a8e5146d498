#pragma once

// Floats are for what a client draws. Nothing here goes into a prediction.

#include <cmath>
#include <cstdint>

#include "reprise/floats.hpp"
#include "reprise/gameplay/components.hpp"

namespace reprise {

inline double metres(Vec3 span) {
  const auto square = [](Fixed part) { return part.to_double() * part.to_double(); };
  return std::sqrt(square(span.x) + square(span.y) + square(span.z));
}

/// `share` of the way between two places that lie `seconds` apart.
inline Transform blend(const Transform& from, const Transform& to, Fixed share, double seconds) {
  // What seems to move faster, in metres a second, was put there.
  constexpr double teleport_speed = 100;
  if (metres(to.position - from.position) > teleport_speed * seconds) {
    return to;
  }
  const Fixed turned = min(share, 1);
  return {lerp(from.position, to.position, share), from.yaw + ((to.yaw - from.yaw) * turned),
          from.pitch + ((to.pitch - from.pitch) * turned)};
}

/// The state before tick 0 is labelled 2^32 - 1. This gives -1 for it.
inline std::int64_t signed_tick(Tick tick) { return std::int64_t{tick + 1} - 1; }

}  // namespace reprise
