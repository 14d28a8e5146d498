#include "collision/rotation.hpp"

#include "math/half_angle.hpp"

namespace reprise::detail {
namespace {

constexpr std::int64_t in_units(std::int64_t product) { return rounding_shift(product, unit_bits); }

/// For one whose length is nearly right. One step of Newton's method squares the error.
Orientation mended(const Orientation& rough) {
  const std::int64_t squared = in_units(inner(rough.axis, rough.axis) + (rough.w * rough.w));
  const std::int64_t factor = unit + ((unit - squared) / 2);
  return {scaled(rough.axis, factor), in_units(rough.w * factor)};
}

}  // namespace

[[gnu::flatten]] Orientation Orientation::of(const Attitude& attitude) {
  if (attitude == Attitude{}) {
    return {};
  }
  const HalfAngle yaw(attitude.yaw);
  const HalfAngle pitch(attitude.pitch);
  const HalfAngle roll(attitude.roll);
  const Orientation aim{{in_units(yaw.cosine * pitch.sine), in_units(yaw.sine * pitch.cosine),
                         -in_units(yaw.sine * pitch.sine)},
                        in_units(yaw.cosine * pitch.cosine)};
  return aim * Orientation{{0, 0, roll.sine}, roll.cosine};
}

Orientation Orientation::about(Point radians) {
  // The series is for a small angle, which is then doubled as often as it was halved.
  const auto largest = magnitude(radians[0]) | magnitude(radians[1]) | magnitude(radians[2]);
  const int halvings = std::max(static_cast<int>(std::bit_width(largest)) - (unit_bits - 2), 0);
  for (std::int64_t& part : radians) {
    part = rounding_shift(part, halvings + 1);
  }
  const std::int64_t square = in_units(inner(radians, radians));
  const std::int64_t fourth = in_units(square * square);
  Orientation turn{scaled(radians, unit - (square / 6) + (fourth / 120)),
                   unit - (square / 2) + (fourth / 24)};
  for (int doubling = 0; doubling < halvings; ++doubling) {
    turn = turn * turn;
  }
  return turn;
}

Orientation Orientation::operator*(const Orientation& first) const {
  const Point across = outer(axis, first.axis);
  const auto part = [&](std::size_t at) {
    return in_units(across[at] + (w * first.axis[at]) + (first.w * axis[at]));
  };
  return mended({{part(0), part(1), part(2)}, in_units((w * first.w) - inner(axis, first.axis))});
}

Orientation Orientation::towards(const Orientation& other, std::int64_t share) const {
  const std::int64_t side = inner(axis, other.axis) + (w * other.w) < 0 ? -1 : 1;
  const Point mixed = mix(axis, scaled(other.axis, side * unit), share);
  const std::int64_t mixed_w = w + in_units(((side * other.w) - w) * share);
  const std::int64_t stretch = (unit * unit) / root_of(inner(mixed, mixed) + (mixed_w * mixed_w));
  return {scaled(mixed, stretch), in_units(mixed_w * stretch)};
}

Basis::Basis(const Orientation& orientation) {
  const auto [x, y, z] = orientation.axis;
  const std::int64_t w = orientation.w;
  const auto twice = [](std::int64_t sum) { return rounding_shift(sum, unit_bits - 1); };
  axes = {{{unit - twice((y * y) + (z * z)), twice((x * y) + (w * z)), twice((x * z) - (w * y))},
           {twice((x * y) - (w * z)), unit - twice((x * x) + (z * z)), twice((y * z) + (w * x))},
           {twice((x * z) + (w * y)), twice((y * z) - (w * x)), unit - twice((x * x) + (y * y))}}};
}

[[gnu::flatten]] Attitude Basis::attitude() const {
  const auto angle = [](std::int64_t rise, std::int64_t run) {
    return atan2(Fixed::from_raw(rise), Fixed::from_raw(run));
  };
  const Point& back = axes[z_axis];
  const std::int64_t run = length_of(level(back));
  // Near the upright the yaw is noise, but the roll is measured from it, so the two add up.
  const Point right = run == 0 ? Point{1, 0, 0} : Point{back[z_axis], 0, -back[x_axis]};
  return {angle(back[x_axis], back[z_axis]), angle(-back[y_axis], run),
          angle(-inner(right, axes[y_axis]), inner(right, axes[x_axis]))};
}

}  // namespace reprise::detail
