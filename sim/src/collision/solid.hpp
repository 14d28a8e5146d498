#pragma once

// Bodies in the compact form that the broad phase stores and the geometry works on: raw 32-bit
// coordinates, which the limits on the world's size allow.

#include <algorithm>
#include <array>
#include <cstdint>

#include "reprise/collision/shapes.hpp"

namespace reprise::detail {

enum Axis : std::uint8_t { x_axis, y_axis, z_axis };

/// Raw coordinates, wide enough for sums and differences.
using Point = std::array<std::int64_t, 3>;

/// A position, an offset and a size together stay well within this.
inline constexpr std::int64_t raw_extent = 7 * world_extent.raw() / 2;

constexpr std::int32_t narrow(std::int64_t raw) {
  return static_cast<std::int32_t>(std::clamp(raw, -raw_extent, raw_extent));
}

constexpr Point to_point(Vec3 v) {
  return {narrow(v.x.raw()), narrow(v.y.raw()), narrow(v.z.raw())};
}

/// A position, an offset or half extents, kept within the world.
constexpr Point to_place(Vec3 v) {
  constexpr std::int64_t limit = world_extent.raw();
  return {std::clamp(v.x.raw(), -limit, limit), std::clamp(v.y.raw(), -limit, limit),
          std::clamp(v.z.raw(), -limit, limit)};
}

constexpr Vec3 to_vector(const Point& p) {
  return {Fixed::from_raw(p[0]), Fixed::from_raw(p[1]), Fixed::from_raw(p[2])};
}

struct Bounds {
  std::array<std::int32_t, 3> low{};
  std::array<std::int32_t, 3> high{};

  /// From `margin` below one point to `margin` above another.
  static constexpr Bounds around(const Point& low, const Point& high, std::int64_t margin) {
    return {{narrow(low[0] - margin), narrow(low[1] - margin), narrow(low[2] - margin)},
            {narrow(high[0] + margin), narrow(high[1] + margin), narrow(high[2] + margin)}};
  }

  /// The same for two points in any order.
  static constexpr Bounds between(const Point& a, const Point& b, std::int64_t margin) {
    return around({std::min(a[0], b[0]), std::min(a[1], b[1]), std::min(a[2], b[2])},
                  {std::max(a[0], b[0]), std::max(a[1], b[1]), std::max(a[2], b[2])}, margin);
  }
  constexpr Bounds grown(std::int64_t margin) const {
    return around({low[0], low[1], low[2]}, {high[0], high[1], high[2]}, margin);
  }

  /// For a solid that moves from one place within the world to another, so nothing can overflow.
  constexpr Bounds shifted(const Point& by) const {
    Bounds moved;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      moved.low[axis] = static_cast<std::int32_t>(low[axis] + by[axis]);
      moved.high[axis] = static_cast<std::int32_t>(high[axis] + by[axis]);
    }
    return moved;
  }
  constexpr Bounds joined(const Bounds& other) const {
    Bounds both;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      both.low[axis] = std::min(low[axis], other.low[axis]);
      both.high[axis] = std::max(high[axis], other.high[axis]);
    }
    return both;
  }

  constexpr bool holds(const Bounds& other) const {
    return low[0] <= other.low[0] && low[1] <= other.low[1] && low[2] <= other.low[2] &&
           high[0] >= other.high[0] && high[1] >= other.high[1] && high[2] >= other.high[2];
  }
  constexpr bool touches(const Bounds& other) const {
    // One branch for all six comparisons: none of them is predictable.
    unsigned apart = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      apart |= static_cast<unsigned>(low[axis] > other.high[axis]) |
               static_cast<unsigned>(high[axis] < other.low[axis]);
    }
    return apart == 0;
  }
};

/// A rounded box, as its bounds and the radius that is taken off their edges.
struct Solid {
  Bounds bounds;
  std::int32_t radius = 0;
  ActorId actor;

  constexpr std::int64_t core_low(std::size_t axis) const {
    return std::int64_t{bounds.low[axis]} + radius;
  }
  constexpr std::int64_t core_high(std::size_t axis) const {
    return std::int64_t{bounds.high[axis]} - radius;
  }
  /// How far a coordinate lies past the core: negative below it, zero within it.
  constexpr std::int64_t past_core(std::size_t axis, std::int64_t at) const {
    return at - std::min(std::max(at, core_low(axis)), core_high(axis));
  }
};

constexpr std::int64_t raw_radius(Fixed radius) { return clamp(radius, 0, max_radius).raw(); }

constexpr Solid to_solid(const Body& body) {
  const Point centre = to_point(body.centre);
  const Point core =
      to_place({abs(body.shape.core.x), abs(body.shape.core.y), abs(body.shape.core.z)});
  const std::int64_t radius = raw_radius(body.shape.radius);
  return {Bounds::around({centre[0] - core[0], centre[1] - core[1], centre[2] - core[2]},
                         {centre[0] + core[0], centre[1] + core[1], centre[2] + core[2]}, radius),
          static_cast<std::int32_t>(radius), body.actor};
}

constexpr Solid solid_at(ActorId actor, Vec3 position, const Collider& collider) {
  Solid solid = to_solid({actor, to_vector(to_place(collider.offset)), collider.shape});
  solid.bounds = solid.bounds.shifted(to_place(position));
  return solid;
}

struct RawRay {
  Point origin{};
  Point direction{};
  std::int64_t length = 0;

  /// Fails if the direction is not of unit length, or zero.
  explicit RawRay(const Ray& ray);

  Point at(std::int64_t distance) const {
    const auto along = [&](std::size_t axis) {
      return origin[axis] + rounding_shift(direction[axis] * distance, Fixed::fraction_bits);
    };
    return {along(0), along(1), along(2)};
  }
};

/// Whether two solids come within `gap` of each other.
bool within(const Solid& a, const Solid& b, std::int64_t gap);

std::optional<RayHit> cast(const RawRay& ray, std::int64_t radius, const Solid& solid);

}  // namespace reprise::detail
