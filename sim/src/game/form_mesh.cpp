#include "game/form_mesh.hpp"

namespace reprise::detail {

/// A globe whose eight octants are pulled apart to the corners of the core.
FormMesh::Piece FormMesh::piece_of(const Shape& shape, const Placement& placement) {
  const Vec3 core = to_vector(to_place(shape.core));
  const Fixed radius = Fixed::from_raw(raw_radius(shape.radius));
  // Across an octant. With no radius, each is one point.
  const int points = radius > 0 ? 5 : 1;
  const int columns = 4 * points;
  const int rings = 2 * points;
  const auto angle_at = [&](int index) {
    return Angle::from_degrees((90 * (index / points)) + (22.5_fx * (index % points)));
  };
  Piece piece;
  for (int ring = 0; ring < rings; ++ring) {
    for (int column = 0; column < columns; ++column) {
      const int quarter = column / points;
      const Vec3 corner{quarter < 2 ? -core.x : core.x, ring < points ? core.y : -core.y,
                        quarter == 0 || quarter == 3 ? -core.z : core.z};
      const Vec3 at = corner + (forward(angle_at(column), 90_deg - angle_at(ring)) * radius);
      piece.corners.push_back(to_corner(in_world(placement.to_world(to_point(at)))));
    }
  }
  const auto add_quad = [&](const std::array<int, 4>& quad) {
    for (const std::size_t second : {1, 2}) {
      const auto index = [&](std::size_t at) { return static_cast<std::uint8_t>(quad[at]); };
      const std::array face{index(0), index(second), index(second + 1)};
      if (Facet::make({piece.corners[face[0]], piece.corners[face[1]], piece.corners[face[2]]},
                      {})) {
        piece.faces.push_back(face);
      }
    }
  };
  const int last = (rings - 1) * columns;
  add_quad({0, points, 2 * points, 3 * points});
  add_quad({last, last + (3 * points), last + (2 * points), last + points});
  for (int above = 0; above < last; ++above) {
    const int next = above - (above % columns) + ((above + 1) % columns);
    add_quad({above, above + columns, next + columns, next});
  }
  return piece;
}

const Mesh& FormMesh::at(const Form& form, const Posture& posture) {
  const std::string_view text = form.hull == nullptr ? "" : form.hull->surface.view();
  const Name surface = text.empty() ? Name() : Name(text);
  if (watch_.has_changed(form)) {
    pieces_.clear();
    if (const Form::Corners corners = form.hull_corners(); !corners.empty()) {
      pieces_.push_back(
          {{corners.begin(), corners.end()}, Mesh::hull_of({corners.data(), corners.size()})});
    }
    form.each_shape([this](const Shape& shape, const Placement& placement) {
      pieces_.push_back(piece_of(shape, placement));
    });
  } else if (posture.transform.position == position_ && posture.attitude() == attitude_ &&
             surface == surface_) {
    return mesh_;
  }
  position_ = posture.transform.position;
  attitude_ = posture.attitude();
  surface_ = surface;
  const Placement placement = posture.placement();
  mesh_.clear();
  for (const auto& [corners, faces] : pieces_) {
    placed_.clear();
    for (const Corner& corner : corners) {
      placed_.push_back(to_corner(in_world(placement.to_world(widen(corner)))));
    }
    mesh_.enclose(placed_, faces, surface);
  }
  return mesh_;
}

}  // namespace reprise::detail
