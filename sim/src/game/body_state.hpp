#pragma once

// What the engine keeps of bodies from tick to tick, beside their public components.

#include "collision/rotation.hpp"
#include "reprise/physics.hpp"

namespace reprise::detail {

class Dynamics;
struct DynamicsContext;

/// What `add_physics` declared.
struct PhysicsEntry {
  PhysicsOptions options;
  /// A pointer, so that no other game links the code. Null has bodies stand still.
  std::unique_ptr<Dynamics> (*make)(const DynamicsContext& context) = nullptr;
};

/// An `Orientation` as state holds it: x, y, z, w.
using StoredOrientation = std::array<std::int32_t, 4>;

constexpr StoredOrientation stored(const Orientation& turn) {
  return {narrow(turn.axis[0]), narrow(turn.axis[1]), narrow(turn.axis[2]), narrow(turn.w)};
}
constexpr Orientation restored(const StoredOrientation& turn) {
  return {{turn[0], turn[1], turn[2]}, turn[3]};
}

/// Whether it is as long as it should be, but for rounding.
constexpr bool is_whole(const StoredOrientation& turn) {
  std::int64_t squared = 0;
  for (const std::int64_t part : turn) {
    squared += (part * part) >> unit_bits;
  }
  return size_of(squared - unit) < 1024;
}

/// By which the engine notices that game code has written a field. It is never 0.
template <class... Whole>
constexpr std::uint32_t digest(Whole... parts) {
  std::uint64_t sum = 0;
  ((sum = (sum + static_cast<std::uint64_t>(parts) + 1) * 0x9E3779B97F4A7C15U), ...);
  return static_cast<std::uint32_t>(sum >> 32U) | 1U;
}

/// A body's rotation, finer than its angles can say.
struct BodyState {
  StoredOrientation orientation = stored({});
  /// As the engine last wrote them. If the actor's are not these, game code has turned it.
  Angle yaw;
  Angle pitch;
  Angle roll;
  std::uint16_t still_ticks = 0;
  std::uint32_t terms = 0;  ///< a `digest` of all that bears on whether it can rest
};
REPRISE_NAMED(BodyState, "engine:body", orientation, yaw, pitch, roll, still_ticks, terms)

/// How hard two pressed at one point, which is the next tick's first guess. Rows rise by `first`.
struct ContactImpulse {
  ActorId first;
  ActorId second;
  Corner arm{};  ///< from the first's centre of mass
  Corner impulse{};
};
REPRISE_NAMED(ContactImpulse, "engine:contact", first, second, arm, impulse)

/// A joint that has been fastened. Its anchors and axis are in the bodies' own frames.
struct JointState {
  Corner first_anchor{};
  Corner second_anchor{};
  Corner axis{};
  StoredOrientation rest = stored({});
  std::int32_t length = 0;
  std::array<std::int32_t, 8> impulses{};
  std::uint32_t ends = 0;   ///< a `digest` of its kind and its bodies
  std::uint32_t terms = 0;  ///< and one of all that may change
};
REPRISE_NAMED(JointState, "engine:joint", first_anchor, second_anchor, axis, rest, length, impulses,
              ends, terms)

}  // namespace reprise::detail
