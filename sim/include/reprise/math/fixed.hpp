#pragma once

#include <compare>
#include <concepts>
#include <cstdint>

#include "reprise/error.hpp"

namespace reprise {
namespace detail {

#ifdef REPRISE_CHECKED
inline constexpr bool checked_build = true;
#else
inline constexpr bool checked_build = false;
#endif

constexpr std::uint64_t magnitude(std::int64_t value) {
  return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
}

constexpr std::int64_t wrapping_add(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

constexpr std::int64_t wrapping_negate(std::int64_t value) {
  return static_cast<std::int64_t>(0 - static_cast<std::uint64_t>(value));
}

constexpr std::int64_t wrapping_multiply(std::int64_t a, std::int64_t b) {
  if constexpr (checked_build) {
    if (b != 0 && magnitude(a) > static_cast<std::uint64_t>(INT64_MAX) / magnitude(b)) {
      fail("fixed-point overflow: a product or a dividend is beyond 2^31");
    }
  }
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
}

/// Divides by 2^bits, to the nearest, with halves away from zero.
constexpr std::int64_t rounding_shift(std::int64_t value, int bits) {
  return wrapping_add(value, (std::int64_t{1} << (bits - 1)) + (value >> 63)) >> bits;
}

/// Divides to the nearest, with halves away from zero.
constexpr std::int64_t rounding_divide(std::int64_t dividend, std::int64_t divisor) {
  if (divisor == 0) {
    fail("fixed-point division by zero");
  }
  const auto quotient = static_cast<std::int64_t>((magnitude(dividend) + (magnitude(divisor) / 2)) /
                                                  magnitude(divisor));
  return (dividend < 0) != (divisor < 0) ? wrapping_negate(quotient) : quotient;
}

}  // namespace detail

/// A number in steps of 1/65,536, within +-2^31.
///
/// Products and quotients round to the nearest step, symmetrically about zero. Past the range the
/// 64-bit arithmetic wraps, alike on every platform; with REPRISE_CHECKED it is an error instead.
class Fixed {
 public:
  static constexpr int fraction_bits = 16;
  static constexpr std::int64_t raw_one = std::int64_t{1} << fraction_bits;
  static constexpr std::int64_t raw_limit = std::int64_t{1} << 47;

  constexpr Fixed() = default;
  /// Whole numbers convert exactly, so they do so implicitly.
  template <std::integral Integer>
  constexpr Fixed(Integer whole)  // NOLINT(google-explicit-constructor)
      : raw_(detail::wrapping_multiply(static_cast<std::int64_t>(whole), raw_one)) {}
  /// Floats differ between platforms. Write 4.5_fx.
  template <std::floating_point Float>
  Fixed(Float) = delete;

  /// `raw` counts steps.
  static constexpr Fixed from_raw(std::int64_t raw) {
    Fixed value;
    value.raw_ = raw;
    return value;
  }
  constexpr std::int64_t raw() const { return raw_; }

  constexpr std::int64_t floor() const { return raw_ >> fraction_bits; }
  /// Halves go away from zero.
  constexpr std::int64_t round() const { return detail::rounding_shift(raw_, fraction_bits); }
  /// For drawing and reports. Nothing made from it may go back into state.
  constexpr double to_double() const { return static_cast<double>(raw_) / raw_one; }

  friend constexpr auto operator<=>(Fixed, Fixed) = default;
  friend constexpr Fixed operator-(Fixed a) { return from_raw(detail::wrapping_negate(a.raw_)); }
  friend constexpr Fixed operator+(Fixed a, Fixed b) {
    return in_range(detail::wrapping_add(a.raw_, b.raw_));
  }
  friend constexpr Fixed operator-(Fixed a, Fixed b) { return a + -b; }
  friend constexpr Fixed operator*(Fixed a, Fixed b) {
    return from_raw(
        detail::rounding_shift(detail::wrapping_multiply(a.raw_, b.raw_), fraction_bits));
  }
  friend constexpr Fixed operator/(Fixed a, Fixed b) {
    return in_range(detail::rounding_divide(detail::wrapping_multiply(a.raw_, raw_one), b.raw_));
  }
  constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
  constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
  constexpr Fixed& operator*=(Fixed other) { return *this = *this * other; }
  constexpr Fixed& operator/=(Fixed other) { return *this = *this / other; }

 private:
  static constexpr Fixed in_range(std::int64_t raw) {
    if constexpr (detail::checked_build) {
      if (raw >= raw_limit || raw <= -raw_limit) {
        fail("fixed-point overflow: a result is beyond 2^31");
      }
    }
    return from_raw(raw);
  }

  std::int64_t raw_ = 0;
};

constexpr Fixed abs(Fixed value) { return value < 0 ? -value : value; }
constexpr Fixed min(Fixed a, Fixed b) { return b < a ? b : a; }
constexpr Fixed max(Fixed a, Fixed b) { return a < b ? b : a; }
constexpr Fixed clamp(Fixed value, Fixed low, Fixed high) { return min(max(value, low), high); }
/// `from` at 0, and `to` at 1.
constexpr Fixed lerp(Fixed from, Fixed to, Fixed part) { return from + ((to - from) * part); }

/// Rounds down, so it is short by less than one step. A negative argument is an error.
Fixed sqrt(Fixed value);

}  // namespace reprise
