#pragma once

#include <optional>

#include "reprise/picking.hpp"

namespace reprise {

/// The projection of a `ScreenView`, both ways.
class Lens {
 public:
  /// Rejects a view that could not be drawn.
  explicit Lens(const ScreenView& screen);

  /// Whether a place lies in the viewport. False for NaN.
  bool shows(ScreenPoint at) const;
  Ray ray_through(ScreenPoint at, Fixed length) const;
  /// None for what is behind the camera.
  std::optional<ScreenPoint> project(Vec3 point) const;

 private:
  Vec3 position_;
  Vec3 ahead_;
  Vec3 right_;
  Vec3 up_;
  ScreenPoint centre_;
  double half_width_ = 0;
  double half_height_ = 0;
  bool perspective_ = true;
  /// The metres that one unit of the screen spans: with perspective, at a depth of one metre.
  double scale_ = 0;
};

}  // namespace reprise
