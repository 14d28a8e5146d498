#pragma once

#include "collision/points.hpp"

namespace reprise::detail {

/// From the nearest point of one thing to the nearest of another.
struct Gap {
  Point across{};
  std::int64_t squared = 0;
};

/// Where a ray or a sweep met a facet.
struct Strike {
  std::int64_t distance = 0;
  Point normal{};  ///< in `unit`s
  Name surface;
};

/// A triangle within the world. Both of its sides are solid.
struct Facet {
  std::array<Corner, 3> corners{};
  Corner normal{};  ///< in `unit`s, towards the side from which the corners run anticlockwise
  Name surface;

  /// None if the corners lie on a line.
  static std::optional<Facet> make(const std::array<Corner, 3>& corners, Name surface);

  Point corner(std::size_t index) const { return widen(corners[index % 3]); }
  Bounds bounds() const { return bounds_of(corners); }
  /// How far a point is in front of its plane, times `unit`.
  std::int64_t elevation(const Point& at) const { return inner(widen(normal), at - corner(0)); }
  /// Whether a point of its plane lies within its edges, or `slack` outside.
  bool covers(const Point& at, std::int64_t slack = 0) const;

  /// These two take what lies near its bounds.
  Gap gap_to(const Point& at) const { return gap_to(at, y_axis, 0); }
  /// To the line that runs from a point along an axis.
  Gap gap_to(const Point& from, std::size_t axis, std::int64_t length) const;

  /// Looks no further than `limit` along the ray.
  std::optional<Strike> cast(const RawRay& ray, std::int64_t radius, std::int64_t limit) const;
  bool within(const Solid& solid, std::int64_t gap) const;
  /// Whether one of its edges comes within a millimetre of another facet.
  bool edge_touches(const Facet& other) const;
};

RayHit to_hit(const RawRay& ray, const Strike& strike, ActorId actor);

}  // namespace reprise::detail
