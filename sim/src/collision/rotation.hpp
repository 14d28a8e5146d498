#pragma once

#include "collision/points.hpp"

namespace reprise::detail {

/// A rotation as people give it: the roll comes first, and the yaw last.
struct Attitude {
  Angle yaw;
  Angle pitch;
  Angle roll;

  friend bool operator==(const Attitude&, const Attitude&) = default;
};

/// A rotation as a quaternion, one `unit` long.
struct Orientation {
  Point axis{};  ///< times the sine of half the angle
  std::int64_t w = unit;

  static Orientation of(const Attitude& attitude);
  /// About a vector, by its length in radians, which are `unit`s.
  static Orientation about(Point radians);

  /// This after `first`.
  Orientation operator*(const Orientation& first) const;
  Orientation inverse() const { return {Point{} - axis, w}; }
  /// The opposite of `about`, the short way round, and only as exact as the angle is small.
  Point small_radians() const { return scaled(axis, w < 0 ? -2 * unit : 2 * unit); }
  /// Part of the short way to another, by a `share` of a `unit`.
  Orientation towards(const Orientation& other, std::int64_t share) const;

  friend bool operator==(const Orientation&, const Orientation&) = default;
};

/// A rotation as the three axes of a frame, in `unit`s.
struct Basis {
  Basis() = default;
  explicit Basis(const Orientation& orientation);

  Point to_world(const Point& own) const {
    const auto along = [&](std::size_t axis) {
      return rounding_shift(inner({axes[0][axis], axes[1][axis], axes[2][axis]}, own), unit_bits);
    };
    return {along(0), along(1), along(2)};
  }
  Point to_own(const Point& world) const {
    const auto along = [&](std::size_t axis) {
      return rounding_shift(inner(axes[axis], world), unit_bits);
    };
    return {along(0), along(1), along(2)};
  }
  Attitude attitude() const;

  std::array<Point, 3> axes{{{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}}};
};

/// Between something's own frame and the world.
struct Placement {
  Point to_world(const Point& own) const { return basis.to_world(own) + origin; }
  Point to_own(const Point& world) const { return basis.to_own(world - origin); }

  Point origin{};
  Basis basis;
};

}  // namespace reprise::detail
