#pragma once

// Arithmetic on raw coordinates. Differences within the world have 31 bits, and directions and
// shares 30 bits of fraction, so that a sum of three products fits in 64 bits.

#include "collision/solid.hpp"
#include "math/roots.hpp"

namespace reprise::detail {

inline constexpr int unit_bits = 30;
inline constexpr std::int64_t unit = std::int64_t{1} << unit_bits;

/// A `Point` as it is stored.
using Corner = std::array<std::int32_t, 3>;

constexpr Point widen(const Corner& c) { return {c[0], c[1], c[2]}; }
constexpr Corner to_corner(const Point& p) { return {narrow(p[0]), narrow(p[1]), narrow(p[2])}; }

// The library's own would call memcmp.
constexpr bool operator==(const Point& a, const Point& b) {
  return ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2])) == 0;
}
constexpr Point operator+(const Point& a, const Point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
constexpr Point operator-(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
constexpr std::int64_t inner(const Point& a, const Point& b) {
  return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]);
}
constexpr Point outer(const Point& a, const Point& b) {
  return {(a[1] * b[2]) - (a[2] * b[1]), (a[2] * b[0]) - (a[0] * b[2]),
          (a[0] * b[1]) - (a[1] * b[0])};
}
/// The nearest place within the world.
constexpr Point in_world(const Point& p) { return to_place(to_vector(p)); }
constexpr Point level(const Point& p) { return {p[x_axis], 0, p[z_axis]}; }
constexpr std::int64_t size_of(std::int64_t value) { return value < 0 ? -value : value; }
inline std::int64_t root_of(std::int64_t square) {
  return integer_sqrt(static_cast<std::uint64_t>(square));
}
inline std::int64_t length_of(const Point& p) { return root_of(inner(p, p)); }

/// `part / whole` in `unit`s, kept from 0 to 1.
constexpr std::int64_t share_of(std::int64_t part, std::int64_t whole) {
  if (part <= 0 || part >= whole) {
    return part <= 0 ? 0 : unit;
  }
  const int spare = std::max(static_cast<int>(std::bit_width(magnitude(whole))) - 32, 0);
  return ((part >> spare) << unit_bits) / (whole >> spare);
}

constexpr Point scaled(const Point& p, std::int64_t units) {
  return {rounding_shift(p[0] * units, unit_bits), rounding_shift(p[1] * units, unit_bits),
          rounding_shift(p[2] * units, unit_bits)};
}
constexpr Point mix(const Point& from, const Point& to, std::int64_t share) {
  return from + scaled(to - from, share);
}
constexpr Point nearest_between(const Point& from, const Point& to, const Point& at) {
  return mix(from, to, share_of(inner(at - from, to - from), inner(to - from, to - from)));
}

/// One `unit` long, or zero for zero.
inline Point direction_of(Point p) {
  const std::uint64_t largest = magnitude(p[0]) | magnitude(p[1]) | magnitude(p[2]);
  if (largest == 0) {
    return p;
  }
  const int spare = static_cast<int>(std::bit_width(largest)) - unit_bits;
  for (std::int64_t& part : p) {
    part = spare > 0 ? rounding_shift(part, spare) : part * (std::int64_t{1} << -spare);
  }
  const std::int64_t length = length_of(p);
  return {rounding_divide(p[0] * unit, length), rounding_divide(p[1] * unit, length),
          rounding_divide(p[2] * unit, length)};
}
constexpr Vec3 to_unit_vector(const Point& direction) {
  return to_vector(scaled(direction, Fixed::raw_one));
}

inline RawRay ray_between(const Point& from, const Point& to) {
  return RawRay({to_vector(from), to_unit_vector(direction_of(to - from)),
                 Fixed::from_raw(length_of(to - from))});
}

/// Twice the area of a triangle as seen from above. It is positive if `c` is "left" of `a` to `b`.
constexpr std::int64_t turn_of(const Point& a, const Point& b, const Point& c) {
  return ((b[x_axis] - a[x_axis]) * (c[z_axis] - a[z_axis])) -
         ((b[z_axis] - a[z_axis]) * (c[x_axis] - a[x_axis]));
}

constexpr bool touch(const Bounds& a, const Bounds& b) {
  return a.low[0] <= b.high[0] && b.low[0] <= a.high[0] && a.low[1] <= b.high[1] &&
         b.low[1] <= a.high[1] && a.low[2] <= b.high[2] && b.low[2] <= a.high[2];
}

/// `corners` is not empty.
template <class Corners>
constexpr Bounds bounds_of(const Corners& corners) {
  Bounds bounds{*corners.begin(), *corners.begin()};
  for (const Corner& corner : corners) {
    bounds = bounds.joined({corner, corner});
  }
  return bounds;
}

}  // namespace reprise::detail
