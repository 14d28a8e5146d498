#include "reprise/math/vector.hpp"

#include "math/roots.hpp"

namespace reprise {

Fixed length(Vec2 v) { return length(Vec3{v.x, v.y, 0}); }

Fixed length(Vec3 v) {
  return Fixed::from_raw(detail::integer_sqrt(detail::raw_square(v.x) + detail::raw_square(v.y) +
                                              detail::raw_square(v.z)));
}

Vec3 normalized(Vec3 v) {
  // A short vector's length has few digits, which would leave the result off unit length.
  if (max(abs(v.x), max(abs(v.y), abs(v.z))) < 1) {
    v = v * 16384;
  }
  const Fixed size = length(v);
  return size == 0 ? Vec3{} : v / size;
}

Vec2 clamp_length(Vec2 v, Fixed limit) {
  const std::uint64_t squared = detail::raw_square(v.x) + detail::raw_square(v.y);
  if (squared <= detail::raw_square(limit)) {
    return v;
  }
  // Rounding towards zero leaves the result within the limit, so a second clamp costs nothing.
  const std::int64_t size = detail::integer_sqrt(squared);
  const std::int64_t divisor =
      detail::raw_square(Fixed::from_raw(size)) == squared ? size : size + 1;
  const auto scaled = [&](Fixed part) {
    return Fixed::from_raw(detail::wrapping_multiply(part.raw(), limit.raw()) /
                           std::max<std::int64_t>(divisor, 1));
  };
  return {scaled(v.x), scaled(v.y)};
}

Vec3 forward(Angle yaw, Angle pitch) {
  const Fixed level = cos(pitch);
  return {-sin(yaw) * level, sin(pitch), -cos(yaw) * level};
}

Vec3 right(Angle yaw) { return {cos(yaw), 0, -sin(yaw)}; }

Angle yaw_of(Vec3 direction) { return atan2(-direction.x, -direction.z); }

Angle pitch_of(Vec3 direction) { return atan2(direction.y, length(flat(direction))); }

std::string to_string(Vec2 v) { return "(" + to_string(v.x) + ", " + to_string(v.y) + ")"; }

std::string to_string(Vec3 v) {
  return "(" + to_string(v.x) + ", " + to_string(v.y) + ", " + to_string(v.z) + ")";
}

}  // namespace reprise
