#include "session/lens.hpp"

#include <cmath>
#include <numbers>

namespace reprise {
namespace {

/// In doubles, so that no point is too far away.
double metres_along(Vec3 axis, Vec3 from, Vec3 to) {
  const auto part = [&](Fixed Vec3::* field) {
    return (axis.*field).to_double() * ((to.*field).to_double() - (from.*field).to_double());
  };
  return part(&Vec3::x) + part(&Vec3::y) + part(&Vec3::z);
}

}  // namespace

Lens::Lens(const ScreenView& screen)
    : position_(screen.view.position),
      ahead_(forward(screen.view.yaw, screen.view.pitch)),
      right_(right(screen.view.yaw)),
      up_(forward(screen.view.yaw, screen.view.pitch + 90_deg)),
      half_width_(screen.width * screen.view.viewport.width.to_double() / 2),
      half_height_(screen.height * screen.view.viewport.height.to_double() / 2),
      perspective_(screen.orthographic_height == 0) {
  const auto positive = [](double value) { return std::isfinite(value) && value > 0; };
  if (!positive(half_width_) || !positive(half_height_)) {
    reject("a ScreenView and its viewport need a width and a height above zero");
  }
  centre_ = {(screen.width * screen.view.viewport.x.to_double()) + half_width_,
             (screen.height * screen.view.viewport.y.to_double()) + half_height_};
  if (perspective_) {
    const int steps = screen.view.field_of_view.steps();
    if (steps <= 0) {
      reject("a view's field_of_view must be above 0 and below 180 degrees");
    }
    scale_ = std::tan(std::numbers::pi * steps / Angle::steps_per_turn) / half_height_;
  } else {
    if (!positive(screen.orthographic_height)) {
      reject("a ScreenView's orthographic_height must be above zero, or zero for perspective");
    }
    scale_ = screen.orthographic_height / 2 / half_height_;
  }
}

bool Lens::shows(ScreenPoint at) const {
  return std::abs(at.x - centre_.x) <= half_width_ && std::abs(at.y - centre_.y) <= half_height_;
}

Ray Lens::ray_through(ScreenPoint at, Fixed length) const {
  const double across = (at.x - centre_.x) * scale_;
  const double upward = (centre_.y - at.y) * scale_;
  const auto mix = [&](double forth, double divisor) {
    const auto axis = [&](Fixed Vec3::* field) {
      return to_fixed((((ahead_.*field).to_double() * forth) +
                       ((right_.*field).to_double() * across) +
                       ((up_.*field).to_double() * upward)) /
                      divisor);
    };
    return Vec3{axis(&Vec3::x), axis(&Vec3::y), axis(&Vec3::z)};
  };
  return perspective_ ? Ray{position_, mix(1, std::hypot(1.0, across, upward)), length}
                      : Ray{position_ + mix(0, 1), ahead_, length};
}

std::optional<ScreenPoint> Lens::project(Vec3 point) const {
  const double depth = metres_along(ahead_, position_, point);
  if (depth <= 0) {
    return std::nullopt;
  }
  const double scale = perspective_ ? scale_ * depth : scale_;
  return ScreenPoint{centre_.x + (metres_along(right_, position_, point) / scale),
                     centre_.y - (metres_along(up_, position_, point) / scale)};
}

}  // namespace reprise
