#include "game/form.hpp"

#include "collision/mesh.hpp"

namespace reprise::detail {

Form::Corners Form::hull_corners() const {
  Corners corners;
  for (std::size_t at = 0; hull != nullptr && at < hull->points.size(); ++at) {
    corners.push_back(to_corner(in_world(to_place(hull->points[at]) + to_place(collider.offset))));
  }
  return corners;
}

Bounds Form::bounds(const Placement& placement) const {
  constexpr std::int64_t rounding = 4;
  Bounds all = nowhere;
  for (const Corner& corner : hull_corners()) {
    const Point at = placement.to_world(widen(corner));
    all = all.joined(Bounds::around(at, at, rounding));
  }
  each_shape([&](const Shape& shape, const Placement& own) {
    const Point core = to_place(shape.core);
    const bool is_square =
        own.basis.axes[x_axis] == Point{unit, 0, 0} && own.basis.axes[y_axis] == Point{0, unit, 0};
    Point half{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Point edge = scaled(
          is_square ? placement.basis.axes[axis] : placement.basis.to_world(own.basis.axes[axis]),
          core[axis]);
      half = half + Point{size_of(edge[0]), size_of(edge[1]), size_of(edge[2])};
    }
    const Point centre = placement.to_world(own.origin);
    all = all.joined(
        Bounds::around(centre - half, centre + half, raw_radius(shape.radius) + rounding));
  });
  return all;
}

Fixed Form::reach() const {
  std::int64_t reach = 0;
  for (const Corner& corner : hull_corners()) {
    reach = std::max(reach, length_of(widen(corner)));
  }
  each_shape([&](const Shape& shape, const Placement& own) {
    reach = std::max(
        reach, length_of(own.origin) + length_of(to_place(shape.core)) + raw_radius(shape.radius));
  });
  return Fixed::from_raw(reach);
}

bool FormWatch::has_changed(const Form& form) {
  std::span<const Vec3> points;
  std::span<const Compound::Piece> pieces;
  if (form.hull != nullptr) {
    points = form.hull->points;
  }
  if (form.compound != nullptr) {
    pieces = form.compound->pieces;
  }
  if (shape_ == form.collider.shape && offset_ == form.collider.offset &&
      is_hull_ == (form.hull != nullptr) && std::ranges::equal(points_, points) &&
      std::ranges::equal(pieces_, pieces)) {
    return false;
  }
  shape_ = form.collider.shape;
  offset_ = form.collider.offset;
  is_hull_ = form.hull != nullptr;
  points_.assign(points.begin(), points.end());
  pieces_.assign(pieces.begin(), pieces.end());
  return true;
}

std::string problem_of(const Hull& hull) {
  if (hull.points.empty()) {
    return {};
  }
  const Form::Corners corners = Form{{}, &hull}.hull_corners();
  const Bounds bounds = bounds_of(corners);
  if (std::max(-std::ranges::min(bounds.low), std::ranges::max(bounds.high)) >
      Hull::max_extent.raw()) {
    return "a Hull's points are within " + to_string(Hull::max_extent) + " m of its actor";
  }
  return Mesh::hull_of({corners.data(), corners.size()}).empty()
             ? "a Hull needs four points that do not lie in one plane, or none for a box"
             : "";
}

std::string problem_of(const Compound& compound) {
  for (const Compound::Piece& piece : compound.pieces) {
    const auto& [core, radius] = piece.shape;
    if (min(min(core.x, core.y), min(core.z, radius)) < 0) {
      return "a Compound's half extents and radii are not negative";
    }
  }
  return Form{{}, nullptr, &compound}.reach() > Hull::max_extent
             ? "a Compound's pieces are within " + to_string(Hull::max_extent) + " m of its actor"
             : "";
}

}  // namespace reprise::detail
