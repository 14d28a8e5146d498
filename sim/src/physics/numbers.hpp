#pragma once

// The solver's numbers have 20 fraction bits, so a product may reach 8 million. Velocities keep all
// 40 bits of such products, and lose nothing as impulses add up. Masses enter only as ratios.

#include "collision/rotation.hpp"

namespace reprise::detail::physics {

inline constexpr int fine_bits = 20;
inline constexpr std::int64_t fine_one = std::int64_t{1} << fine_bits;
/// From a raw `Fixed`.
inline constexpr std::int64_t fine_per_raw = fine_one / Fixed::raw_one;

constexpr std::int64_t to_fine(std::int64_t product) {
  return (product + (fine_one / 2)) >> fine_bits;
}
constexpr Point to_fine(const Point& p) { return {to_fine(p[0]), to_fine(p[1]), to_fine(p[2])}; }
constexpr std::int64_t times(std::int64_t a, std::int64_t b) { return to_fine(a * b); }

constexpr Point multiplied(const Point& p, std::int64_t by) {
  return {p[0] * by, p[1] * by, p[2] * by};
}
/// To the nearest. `by` is positive.
constexpr Point divided(const Point& p, std::int64_t by) {
  const auto part = [by](std::int64_t value) {
    return (value + (value < 0 ? -(by / 2) : by / 2)) / by;
  };
  return {part(p[0]), part(p[1]), part(p[2])};
}
constexpr Point times(const Point& p, std::int64_t by) { return to_fine(multiplied(p, by)); }
constexpr bool is_within(const Point& p, std::int64_t limit) {
  const auto fits = [limit](std::int64_t part) {
    return static_cast<std::uint64_t>(wrapping_add(part, limit)) <=
           static_cast<std::uint64_t>(2 * limit);
  };
  return fits(p[0]) && fits(p[1]) && fits(p[2]);
}
constexpr Point each_within(const Point& p, std::int64_t limit) {
  if (is_within(p, limit)) [[likely]] {
    return p;
  }
  return {std::clamp(p[0], -limit, limit), std::clamp(p[1], -limit, limit),
          std::clamp(p[2], -limit, limit)};
}
constexpr Point masked(const Point& p, const Point& mask) {
  return {p[0] & mask[0], p[1] & mask[1], p[2] & mask[2]};
}
constexpr Point raw_of(Vec3 v) { return {v.x.raw(), v.y.raw(), v.z.raw()}; }

/// All are raw. The force may have 42 bits, and the arm 24.
constexpr Point moment_of(const Point& force, const Point& arm) {
  constexpr std::int64_t spared = 16;
  return divided(outer(arm, divided(force, spared)), Fixed::raw_one / spared);
}

/// From `unit`s.
constexpr Point fine_direction(const Point& direction) { return scaled(direction, fine_one); }

/// A symmetric matrix.
struct Tensor {
  Point operator()(const Point& p) const {
    return to_fine({inner(rows[0], p), inner(rows[1], p), inner(rows[2], p)});
  }
  std::int64_t trace() const { return rows[0][0] + rows[1][1] + rows[2][2]; }

  std::array<Point, 3> rows{};
};

}  // namespace reprise::detail::physics
