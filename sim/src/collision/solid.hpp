#pragma once

// Bodies in the compact form that the broad phase stores and the geometry works on: raw 32-bit
// coordinates, which the limits on the world's size allow.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "platform/compiler.hpp"
#include "reprise/collision/shapes.hpp"

namespace reprise::detail {

enum Axis : std::uint8_t { x_axis, y_axis, z_axis };

/// Raw coordinates, wide enough for sums and differences.
using Point = std::array<std::int64_t, 3>;

/// A position, an offset and a size together stay well within this.
inline constexpr std::int64_t raw_extent = 7 * world_extent.raw() / 2;

/// Clamps between `-limit` and `limit`, in one comparison if there is no need to.
constexpr std::int64_t within_limit(std::int64_t raw, std::int64_t limit) {
  if (static_cast<std::uint64_t>(wrapping_add(raw, limit)) > static_cast<std::uint64_t>(2 * limit))
      [[unlikely]] {
    return raw < 0 ? -limit : limit;
  }
  return raw;
}

constexpr std::int32_t narrow(std::int64_t raw) {
  return static_cast<std::int32_t>(within_limit(raw, raw_extent));
}

constexpr Point to_point(Vec3 v) {
  return {narrow(v.x.raw()), narrow(v.y.raw()), narrow(v.z.raw())};
}

/// A position, an offset or half extents, kept within the world.
constexpr Point to_place(Vec3 v) {
  constexpr std::int64_t limit = world_extent.raw();
  return {within_limit(v.x.raw(), limit), within_limit(v.y.raw(), limit),
          within_limit(v.z.raw(), limit)};
}

constexpr Vec3 to_vector(const Point& p) {
  return {Fixed::from_raw(p[0]), Fixed::from_raw(p[1]), Fixed::from_raw(p[2])};
}

struct Bounds {
  std::array<std::int32_t, 3> low{};
  std::array<std::int32_t, 3> high{};

  friend constexpr bool operator==(const Bounds&, const Bounds&) = default;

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
};

/// Bounds that touch nothing, and add nothing to those that they are joined with.
inline constexpr Bounds nowhere{{INT32_MAX, INT32_MAX, INT32_MAX},
                                {INT32_MIN, INT32_MIN, INT32_MIN}};

/// Bounds in vector registers, so that all six sides are compared at once and with one branch.
class WideBounds {
 public:
  /// From bounds that have just been worked out, and so are in registers.
  explicit WideBounds(const Bounds& bounds)
      : low_{bounds.low[0], bounds.low[1], bounds.low[2], 0},
        high_{bounds.high[0], bounds.high[1], bounds.high[2], 0} {}

  /// Moves bounds in place, as `Bounds::shifted` does, and gives them.
  static WideBounds shift(Bounds& bounds, const Point& by) {
    const auto raw = [&](std::size_t axis) { return static_cast<std::int32_t>(by[axis]); };
    const Lanes step{raw(0), raw(1), raw(2), raw(0)};
    const Lanes first_four = load(bounds, 0) + step;
    const Lanes last_four = load(bounds, 2) + shuffled<2, 0, 1, 2>(step);
    std::memcpy(reinterpret_cast<char*>(&bounds), &first_four, sizeof first_four);
    std::memcpy(reinterpret_cast<char*>(&bounds) + 8, &last_four, sizeof last_four);
    return {first_four, last_three(last_four)};
  }

  bool touches(const Bounds& other) const {
    return none_of_three((low_ > high_of(other)) | (low_of(other) > high_));
  }
  bool lies_in(const Bounds& other) const {
    return none_of_three((low_of(other) > low_) | (high_ > high_of(other)));
  }

 private:
  WideBounds(Lanes low, Lanes high) : low_(low), high_(high) {}

  static Lanes load(const Bounds& bounds, std::size_t first) {
    Lanes lanes;
    std::memcpy(&lanes, reinterpret_cast<const char*>(&bounds) + (4 * first), sizeof lanes);
    return lanes;
  }
  static Lanes low_of(const Bounds& bounds) { return load(bounds, 0); }
  static Lanes high_of(const Bounds& bounds) { return last_three(load(bounds, 2)); }
  static Lanes last_three(Lanes lanes) { return shuffled<1, 2, 3, 3>(lanes); }

  // The fourth lane means nothing.
  Lanes low_;
  Lanes high_;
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
  friend constexpr bool operator==(const Solid&, const Solid&) = default;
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

struct Passage {
  std::int64_t enter = 0;
  std::int64_t leave = 0;
  std::optional<std::size_t> entry_axis;  ///< none if the ray starts inside
};

/// The stretch of the ray that lies within `margin` of the bounds.
std::optional<Passage> pass_through(const RawRay& ray, const Bounds& bounds, std::int64_t margin);

/// Things that block each other come to rest a hair apart, so a millimetre counts as touching.
inline constexpr std::int64_t touching_gap = 64;

/// Whether two solids come within `gap` of each other.
bool within(const Solid& a, const Solid& b, std::int64_t gap);

std::optional<RayHit> cast(const RawRay& ray, std::int64_t radius, const Solid& solid);

}  // namespace reprise::detail
