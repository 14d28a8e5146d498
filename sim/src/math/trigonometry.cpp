// Sine and arctangent from tables that the compiler works out with integers, read by linear
// interpolation. Each table covers one symmetric piece, so the symmetries hold exactly.

#include <array>
#include <bit>

#include "math/half_angle.hpp"

namespace reprise {
namespace {

constexpr int table_bits = 30;
constexpr std::int64_t table_one = std::int64_t{1} << table_bits;
constexpr std::int64_t half_pi = 1686629713;
constexpr std::int64_t segments = 256;
constexpr std::uint32_t quarter_turn = Angle::steps_per_turn / 4;

/// One entry more than the ends need, so that reading at the very end takes no branch.
using Curve = std::array<std::int32_t, segments + 2>;

/// A quarter of the sine, by Taylor's series.
constexpr Curve sine_curve = [] {
  Curve curve{};
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const std::int64_t x = half_pi * static_cast<std::int64_t>(i) / segments;
    std::int64_t sum = 0;
    for (std::int64_t term = x, n = 2; term != 0; n += 2) {
      sum += term;
      term = -term * x / table_one * x / table_one / (n * (n + 1));
    }
    curve[i] = static_cast<std::int32_t>(sum);
  }
  return curve;
}();

/// The arctangent from 0 to 1, in quarter turns, by Euler's series.
constexpr Curve arctangent_curve = [] {
  Curve curve{};
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const auto x = static_cast<std::int64_t>(i);
    const std::int64_t hypotenuse_squared = (x * x) + (segments * segments);
    std::int64_t sum = 0;
    for (std::int64_t term = table_one * x * segments / hypotenuse_squared, n = 2; term != 0;
         n += 2) {
      sum += term;
      term = term * x * x * n / (hypotenuse_squared * (n + 1));
    }
    curve[i] = static_cast<std::int32_t>(sum * table_one / half_pi);
  }
  return curve;
}();

/// `position` runs from 0 to 65,536. The result has `table_bits` fraction bits.
std::int64_t read_curve(const Curve& curve, std::uint64_t position) {
  const std::int64_t low = curve[position / segments];
  const std::int64_t high = curve[(position / segments) + 1];
  return low + (((high - low) * static_cast<std::int64_t>(position % segments)) >> 8);
}

}  // namespace

Fixed sin(Angle angle) {
  const auto steps = static_cast<std::uint32_t>(angle.steps());
  const std::uint32_t within = steps % quarter_turn;
  const std::uint32_t folded = (steps & quarter_turn) != 0 ? quarter_turn - within : within;
  const std::int64_t size = detail::rounding_shift(
      read_curve(sine_curve, std::uint64_t{folded} * 4), table_bits - Fixed::fraction_bits);
  return Fixed::from_raw(angle.steps() < 0 ? -size : size);
}

Fixed cos(Angle angle) { return sin(angle + 90_deg); }

detail::HalfAngle::HalfAngle(Angle whole) {
  const std::uint64_t position = 2 * magnitude(whole.steps());
  sine = read_curve(sine_curve, position) * (whole.steps() < 0 ? -1 : 1);
  cosine = read_curve(sine_curve, Angle::steps_per_turn - position);
}

Angle atan2(Fixed y, Fixed x) {
  const std::uint64_t rise = detail::magnitude(y.raw());
  const std::uint64_t run = detail::magnitude(x.raw());
  if (rise == 0 && run == 0) {
    return {};
  }
  const bool steep = rise > run;
  const int excess = std::max(static_cast<int>(std::bit_width(rise | run)) - 47, 0);
  const std::uint64_t larger = (steep ? rise : run) >> excess;
  const std::uint64_t smaller = (steep ? run : rise) >> excess;
  const std::uint64_t slope = ((smaller << 16U) + (larger / 2)) / larger;

  Angle angle = Angle::from_steps(detail::rounding_shift(read_curve(arctangent_curve, slope), 16));
  angle = steep ? 90_deg - angle : angle;
  angle = x < 0 ? 180_deg - angle : angle;
  return y < 0 ? -angle : angle;
}

}  // namespace reprise
