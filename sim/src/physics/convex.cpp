#include "physics/convex.hpp"

#include "collision/mesh.hpp"

namespace reprise::detail::physics {
namespace {

/// Points that are so near to a plane or a line lie in it.
constexpr std::int64_t coplanar_slack = 8;

struct CommonWirings {
  Wiring point{Wiring::Edge{0, 0}};
  Wiring line{Wiring::Edge{0, 1}};
  Wiring triangle{std::array<Wiring::Loop, 2>{{{0, 1, 2}, {0, 2, 1}}}};
  /// A corner's index has a bit for each axis on which it is high. The faces go -x, +x, -y and on.
  Wiring box{std::array<Wiring::Loop, 6>{
      {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}}};
};

const CommonWirings& common() {
  static const CommonWirings wirings;
  return wirings;
}

/// The outline of the corners that lie in a facet's plane, found by wrapping them.
Wiring::Loop outline_in(const Facet& plane, std::span<const Point> corners) {
  Wiring::Loop inside;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    if (size_of(plane.elevation(corners[index])) <= coplanar_slack * unit) {
      inside.push_back(static_cast<std::uint8_t>(index));
    }
  }
  const auto apart = [&](std::uint8_t a, const Point& b) { return length_of(corners[a] - b); };
  Wiring::Loop loop;
  // The furthest from anywhere is on the outline.
  for (std::uint8_t at = std::ranges::max(
           inside, {}, [&](std::uint8_t one) { return apart(one, plane.corner(0)); });
       std::ranges::none_of(loop, [&](std::uint8_t had) { return corners[had] == corners[at]; });) {
    loop.push_back(at);
    const Point& from = corners[at];
    for (const std::uint8_t other : inside) {
      const Point outward = direction_of(outer(corners[at] - from, widen(plane.normal)));
      const std::int64_t beyond = along(outward, corners[other] - from);
      if (beyond > coplanar_slack ||
          (beyond >= -coplanar_slack && apart(other, from) > apart(at, from))) {
        at = other;
      }
    }
  }
  return loop;
}

}  // namespace

Wiring::Wiring(std::span<const Loop> loops) {
  for (const Loop& loop : loops) {
    const std::uint32_t bit = 1U << faces.size();
    Face& face = faces.emplace_back(Face{loop});
    for (std::size_t at = 0; at < loop.size(); ++at) {
      const std::uint8_t from = loop[at];
      const std::uint8_t to = loop[(at + 1) % loop.size()];
      face.corners = static_cast<std::uint16_t>(face.corners | (1U << from));
      const auto twin = std::ranges::find_if(
          edges, [&](const Edge& edge) { return edge.from == to && edge.to == from; });
      (twin == edges.end() ? edges.emplace_back(Edge{from, to}) : *twin).faces |= bit;
    }
  }
}

Convex::Convex(const Shape& shape) : radius(raw_radius(shape.radius)) {
  const Point half = to_place(shape.core);
  const auto flat_axes = std::ranges::count(half, 0);
  if (flat_axes == 3) {
    wiring = &common().point;
    corners = {half};
  } else if (flat_axes == 2) {
    wiring = &common().line;
    corners = {Point{} - half, half};
  } else {
    wiring = &common().box;
    is_box = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      // A flat box is given a hair's thickness, so that each of its faces has four sides.
      halves[axis][axis] = std::max(half[axis], coplanar_slack);
    }
    build_box(Basis().axes);
    return;
  }
  measure();
}

Convex::Convex(const Facet& facet)
    : wiring(&common().triangle),
      corners{facet.corner(0), facet.corner(1), facet.corner(2)},
      normals{widen(facet.normal), Point{} - widen(facet.normal)} {
  measure();
}

Convex::Convex(std::span<const Corner> points, std::unique_ptr<const Wiring>& kept) {
  for (const Corner& point : points) {
    corners.push_back(widen(point));
  }
  std::vector<Wiring::Loop> loops;
  std::vector<Facet> planes;
  for (const auto& [a, b, c] : Mesh::hull_of(points)) {
    const std::optional<Facet> facet = Facet::make({points[a], points[b], points[c]}, {});
    const auto holds_it = [&](const Facet& plane) {
      return std::ranges::all_of(facet->corners, [&](const Corner& corner) {
        return size_of(plane.elevation(widen(corner))) <= coplanar_slack * unit;
      });
    };
    if (facet && normals.size() < normals.capacity() && std::ranges::none_of(planes, holds_it)) {
      planes.push_back(*facet);
      normals.push_back(widen(facet->normal));
      loops.push_back(outline_in(*facet, {corners.data(), corners.size()}));
    }
  }
  kept = loops.empty() ? std::make_unique<const Wiring>(Wiring::Edge{})
                       : std::make_unique<const Wiring>(loops);
  wiring = kept.get();
  measure();
}

[[gnu::noinline, gnu::flatten]] void Convex::place(const Convex& own, const Placement& placement) {
  wiring = own.wiring;
  radius = own.radius;
  is_box = own.is_box;
  if (is_box) {
    const Basis& basis = placement.basis;
    middle = placement.to_world(own.middle);
    const bool is_square =
        own.normals[1] == Point{unit, 0, 0} && own.normals[3] == Point{0, unit, 0};
    std::array<Point, 3> axes = basis.axes;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      halves[axis] =
          is_square ? scaled(axes[axis], own.halves[axis][axis]) : basis.to_world(own.halves[axis]);
      axes[axis] = is_square ? axes[axis] : basis.to_world(own.normals[(2 * axis) + 1]);
    }
    build_box(axes);
    return;
  }
  corners.clear();
  normals.clear();
  for (const Point& corner : own.corners) {
    corners.push_back(placement.to_world(corner));
  }
  for (const Point& normal : own.normals) {
    normals.push_back(placement.basis.to_world(normal));
  }
  measure();
}

Convex Convex::shifted(const Point& by) const {
  Convex moved = *this;
  for (Point& corner : moved.corners) {
    corner = corner + by;
  }
  moved.middle = middle + by;
  moved.bounds = bounds.shifted(by);
  return moved;
}

std::int64_t Convex::inner_radius() const {
  std::int64_t depth = has_faces() ? INT64_MAX : 0;
  for (std::size_t face = 0; face < normals.size(); ++face) {
    depth = std::min(depth, along(normals[face], corner_of(face) - middle));
  }
  return depth + radius;
}

void Convex::build_box(const std::array<Point, 3>& axes) {
  corners.resize(8, boost::container::default_init);
  normals.resize(6, boost::container::default_init);
  corners[0] = middle - halves[0] - halves[1] - halves[2];
  Point half{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Point& edge = halves[axis];
    for (std::size_t index = 0; index < (1U << axis); ++index) {
      corners[index + (1U << axis)] = corners[index] + edge + edge;
    }
    normals[2 * axis] = Point{} - axes[axis];
    normals[(2 * axis) + 1] = axes[axis];
    half = half + Point{size_of(edge[0]), size_of(edge[1]), size_of(edge[2])};
  }
  bounds = Bounds::around(middle - half, middle + half, radius);
}

void Convex::measure() {
  Point low = corners[0];
  Point high = low;
  Point sum{};
  for (const Point& corner : corners) {
    // From a corner, so that it rounds alike anywhere in the world.
    sum = sum + (corner - corners[0]);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], corner[axis]);
      high[axis] = std::max(high[axis], corner[axis]);
    }
  }
  const auto count = static_cast<std::int64_t>(corners.size());
  middle = corners[0] + (count <= 2 ? Point{sum[0] / 2, sum[1] / 2, sum[2] / 2}
                                    : Point{sum[0] / count, sum[1] / count, sum[2] / count});
  bounds = Bounds::around(low, high, radius);
}

}  // namespace reprise::detail::physics
