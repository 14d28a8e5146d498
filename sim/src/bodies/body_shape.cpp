#include "bodies/body_shape.hpp"

#include "reprise/physics.hpp"

namespace reprise::detail::physics {

[[gnu::noinline]] void BodyShape::rebuild(const Form& form) {
  is_placed_ = false;
  own_.clear();
  if (const Form::Corners corners = form.hull_corners(); !corners.empty()) {
    own_.emplace_back(std::span(corners.data(), corners.size()), hull_wiring_);
  }
  form.each_shape([this](const Shape& shape, const Placement& placement) {
    const Convex plain(shape);
    own_.emplace_back(plain).place(plain, placement);
  });
  placed_ = own_;
  core_ = own_[0].inner_radius();

  inertia_ = {};
  problem_.clear();
  if (form.reach() > RigidBody::max_reach) {
    problem_ = "reaches more than " + to_string(RigidBody::max_reach) + " m from its position";
  } else if (2 * (core_ + 1) < RigidBody::min_thickness.raw()) {
    problem_ = "is thinner than " + to_string(RigidBody::min_thickness) + " m";
  } else {
    weigh(form);
  }
  arm_ = reach_ = 0;
  for (const Convex& piece : own_) {
    for (const Point& corner : piece.corners) {
      const std::int64_t distance = length_of(in_world(corner - inertia_.centre));
      arm_ = std::max(arm_, distance);
      reach_ = std::max(reach_, distance + piece.radius);
    }
  }
}

void BodyShape::weigh(const Form& form) {
  InertiaSum sum(form.bounds({}));
  if (!form.hull_corners().empty()) {
    sum.add_hull(own_[0]);
  }
  form.each_shape(
      [&](const Shape& shape, const Placement& placement) { sum.add(shape, placement); });
  inertia_ = sum.result();
}

void BodyShape::place(const Point& origin, const Orientation& orientation) {
  if (is_placed_ && origin == placement_.origin && orientation == orientation_) {
    return;
  }
  is_placed_ = true;
  orientation_ = orientation;
  placement_ = {origin, Basis(orientation)};
  centre_ = placement_.to_world(inertia_.centre);
  bounds_ = nowhere;
  for (std::size_t at = 0; at < own_.size(); ++at) {
    placed_[at].place(own_[at], placement_);
    bounds_ = bounds_.joined(placed_[at].bounds);
  }
}

}  // namespace reprise::detail::physics
