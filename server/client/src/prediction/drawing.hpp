#pragma once

// Floats are for what a client draws. Nothing here goes into a prediction.

#include <cmath>
#include <cstdint>

#include "collision/rotation.hpp"
#include "reprise/floats.hpp"
#include "reprise/gameplay/components.hpp"

namespace reprise {

inline double metres(Vec3 span) {
  const auto square = [](Fixed part) { return part.to_double() * part.to_double(); };
  return std::sqrt(square(span.x) + square(span.y) + square(span.z));
}

/// Where an actor is, and how it is turned.
struct Spot {
  detail::Orientation orientation() const {
    return detail::Orientation::of({transform.yaw, transform.pitch, roll.value_or(Angle())});
  }
  void turn_to(const detail::Orientation& orientation) {
    const detail::Attitude attitude = detail::Basis(orientation).attitude();
    transform.yaw = attitude.yaw;
    transform.pitch = attitude.pitch;
    roll = attitude.roll;
  }
  bool faces_as(const Spot& other) const {
    return transform.yaw == other.transform.yaw && transform.pitch == other.transform.pitch &&
           roll == other.roll;
  }

  Transform transform;
  std::optional<Angle> roll{};
};

/// In `unit`s, from 0 to 1.
inline std::int64_t share_in_units(Fixed share) {
  return clamp(share, 0, 1).raw() * (detail::unit / Fixed::raw_one);
}

/// `share` of the way between two places that lie `seconds` apart.
inline Spot blend(const Spot& from, const Spot& to, Fixed share, double seconds) {
  // What seems to move faster, in metres a second, was put there.
  constexpr double teleport_speed = 100;
  const auto& [position, yaw, pitch] = from.transform;
  if (metres(to.transform.position - position) > teleport_speed * seconds) {
    return to;
  }
  const Fixed turned = min(share, 1);
  Spot between{
      {lerp(position, to.transform.position, share), yaw + ((to.transform.yaw - yaw) * turned),
       pitch + ((to.transform.pitch - pitch) * turned)},
      to.roll};
  // The angles of something that tumbles leap about, though it turns smoothly.
  if (to.roll && !from.faces_as(to)) {
    between.turn_to(from.orientation().towards(to.orientation(), share_in_units(share)));
  }
  return between;
}

/// The state before tick 0 is labelled 2^32 - 1. This gives -1 for it.
inline std::int64_t signed_tick(Tick tick) { return std::int64_t{tick + 1} - 1; }

}  // namespace reprise
