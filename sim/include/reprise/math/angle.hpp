#pragma once

#include <cstdint>

#include "reprise/math/decimal.hpp"

namespace reprise {

/// A direction, in 65,536 steps a turn. Sums wrap.
class Angle {
 public:
  static constexpr std::int32_t steps_per_turn = 65536;

  constexpr Angle() = default;
  static constexpr Angle from_steps(std::int64_t steps) {
    Angle angle;
    angle.steps_ = static_cast<std::int16_t>(steps);
    return angle;
  }
  static constexpr Angle from_degrees(Fixed degrees) {
    return from_steps(detail::rounding_divide(degrees.raw(), 360));
  }

  /// From -32,768 to 32,767.
  constexpr std::int32_t steps() const { return steps_; }
  /// Above -180, up to 180. Exact.
  constexpr Fixed degrees() const {
    return steps_ == INT16_MIN ? Fixed(180) : Fixed::from_raw(std::int64_t{steps_} * 360);
  }

  friend constexpr bool operator==(Angle, Angle) = default;
  friend constexpr Angle operator-(Angle a) { return from_steps(-a.steps_); }
  friend constexpr Angle operator+(Angle a, Angle b) { return from_steps(a.steps_ + b.steps_); }
  friend constexpr Angle operator-(Angle a, Angle b) { return from_steps(a.steps_ - b.steps_); }
  friend constexpr Angle operator*(Angle a, Fixed part) {
    return from_steps((Fixed(a.steps_) * part).round());
  }
  friend constexpr Angle operator/(Angle a, Fixed parts) {
    return from_steps((Fixed(a.steps_) / parts).round());
  }
  constexpr Angle& operator+=(Angle other) { return *this = *this + other; }
  constexpr Angle& operator-=(Angle other) { return *this = *this - other; }

 private:
  std::int16_t steps_ = 0;
};

/// Keeps `angle` within `limit` either side of zero.
constexpr Angle clamp(Angle angle, Angle limit) {
  if (angle.steps() > limit.steps()) {
    return limit;
  }
  return angle.steps() < -limit.steps() ? -limit : angle;
}

/// Within one step of Fixed, and exact at quarter turns.
Fixed sin(Angle angle);
Fixed cos(Angle angle);

/// Within one step of Angle. atan2(0, 0) is 0.
Angle atan2(Fixed y, Fixed x);

/// The shortest decimal, in degrees, that reads back as the same angle.
std::string to_string(Angle angle);
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, Angle angle) {
  return out << to_string(angle);
}

inline namespace literals {

/// `90_deg`, to the nearest step.
consteval Angle operator""_deg(const char* digits) {
  return Angle::from_degrees(operator""_fx(digits));
}

}  // namespace literals
}  // namespace reprise
