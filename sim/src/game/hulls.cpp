#include "game/hulls.hpp"

namespace reprise::detail {
namespace {

auto corners_of(const Hull& hull, const Collider& collider) {
  boost::container::static_vector<Corner, 16> corners;
  const Point offset = to_place(collider.offset);
  const auto add = [&](Vec3 point) {
    corners.push_back(to_corner(in_world(to_place(point) + offset)));
  };
  std::ranges::for_each(hull.points, add);
  const Vec3 core = to_vector(to_place(collider.shape.core));
  for (unsigned corner = 0; hull.points.empty() && corner < 8; ++corner) {
    const auto side = [&](unsigned bit, Fixed half) { return (corner & bit) != 0 ? half : -half; };
    add({side(1, core.x), side(2, core.y), side(4, core.z)});
  }
  return corners;
}

/// Those of a cube serve any box, even a flat one.
Mesh::Faces box_faces() {
  return Mesh::hull_of(std::span(corners_of({}, {Shape::box({1, 1, 1})}).data(), 8));
}

}  // namespace

Placement::Placement(const Transform& transform, Angle roll)
    : origin_(to_place(transform.position)),
      turns_{{{x_axis, y_axis, cos(roll).raw(), sin(roll).raw()},
              {y_axis, z_axis, cos(transform.pitch).raw(), sin(transform.pitch).raw()},
              {z_axis, x_axis, cos(transform.yaw).raw(), sin(transform.yaw).raw()}}} {}

void Placement::Turn::apply(Point& point, std::int64_t way) const {
  const std::int64_t first = point[from];
  const std::int64_t second = point[towards];
  point[from] = rounding_shift((first * cosine) - (way * second * sine), Fixed::fraction_bits);
  point[towards] = rounding_shift((second * cosine) + (way * first * sine), Fixed::fraction_bits);
}

Point Placement::to_world(Point own) const {
  for (const Turn& turn : turns_) {
    turn.apply(own, 1);
  }
  return own + origin_;
}

Point Placement::to_own(const Point& world) const {
  Point own = world - origin_;
  for (std::size_t turn = turns_.size(); turn-- > 0;) {
    turns_[turn].apply(own, -1);
  }
  return own;
}

const Mesh& PlacedHull::at(const Hull& hull, const Collider& collider, const Transform& transform) {
  Corners own = corners_of(hull, collider);
  if (own != own_ || hull.points.empty() != is_box_) {
    is_box_ = hull.points.empty();
    faces_ = is_box_ ? box_faces() : Mesh::hull_of({own.data(), own.size()});
    own_ = own;
  } else if (transform.position == transform_.position && transform.yaw == transform_.yaw &&
             transform.pitch == transform_.pitch && hull.roll == roll_ &&
             hull.surface == surface_) {
    return mesh_;
  }
  transform_ = transform;
  roll_ = hull.roll;
  surface_ = hull.surface;
  const Placement placement(transform, hull.roll);
  for (Corner& corner : own) {
    corner = to_corner(in_world(placement.to_world(widen(corner))));
  }
  mesh_.enclose({own.data(), own.size()}, faces_,
                surface_.view().empty() ? Name() : Name(surface_.view()));
  return mesh_;
}

Fixed reach_of(const Hull& hull, const Collider& collider) {
  std::int64_t reach = 0;
  for (const Corner& corner : corners_of(hull, collider)) {
    reach = std::max(reach, length_of(widen(corner)));
  }
  return Fixed::from_raw(reach + (reach / 4096) + 4);
}

std::string hull_problem(const Hull& hull) {
  const auto corners = corners_of(hull, {});
  const Bounds bounds = bounds_of(corners);
  if (std::max(-std::ranges::min(bounds.low), std::ranges::max(bounds.high)) >
      Hull::max_extent.raw()) {
    return "a Hull's points are within " + to_string(Hull::max_extent) + " m of its actor";
  }
  return hull.points.empty() || !Mesh::hull_of({corners.data(), corners.size()}).empty()
             ? ""
             : "a Hull needs four points that do not lie in one plane, or none for a box";
}

}  // namespace reprise::detail
