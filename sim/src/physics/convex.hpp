#pragma once

#include <boost/container/static_vector.hpp>
#include <memory>
#include <span>
#include <vector>

#include "collision/facet.hpp"
#include "collision/rotation.hpp"

namespace reprise::detail::physics {

template <class T, std::size_t Capacity>
using Few = boost::container::static_vector<T, Capacity>;

inline constexpr std::int64_t millimetre = Fixed::raw_one / 1000;

/// How far a point or an offset lies along a direction in `unit`s.
constexpr std::int64_t along(const Point& direction, const Point& offset) {
  return (inner(direction, offset) + (unit / 2)) >> unit_bits;
}

constexpr int bits_of(const Point& p) {
  return static_cast<int>(std::bit_width(magnitude(p[0]) | magnitude(p[1]) | magnitude(p[2])));
}

/// As `direction_of`, with one division and a little less care.
inline Point quick_direction(const Point& p) {
  if (p == Point{}) {
    return p;
  }
  const int spare = bits_of(p) - unit_bits;
  const auto fitted = [&](std::int64_t part) { return spare > 0 ? part >> spare : part << -spare; };
  const Point large{fitted(p[0]), fitted(p[1]), fitted(p[2])};
  return scaled(large, (unit * unit) / length_of(large));
}

/// How the corners of a convex shape are joined, by index.
struct Wiring {
  using Loop = Few<std::uint8_t, 16>;  ///< anticlockwise from outside
  struct Face {
    Loop loop;
    std::uint16_t corners = 0;  ///< a bit for each
  };
  struct Edge {
    std::uint8_t from = 0;
    std::uint8_t to = 0;
    std::uint32_t faces = 0;  ///< a bit for each of its two
  };

  explicit Wiring(std::span<const Loop> loops);
  /// A line, or a point, with no faces.
  explicit Wiring(Edge only) : edges{only} {}

  std::vector<Face> faces;
  std::vector<Edge> edges;
};

/// All within a radius of a point, a line, or a polyhedron: its core. A triangle is one of two
/// faces.
class Convex {
 public:
  /// About the origin.
  explicit Convex(const Shape& shape);
  explicit Convex(const Facet& facet);
  /// Their hull, whose wiring it puts in `kept`. They do not lie in one plane.
  Convex(std::span<const Corner> points, std::unique_ptr<const Wiring>& kept);

  /// Makes it a copy of `own`, somewhere else.
  void place(const Convex& own, const Placement& placement);
  Convex shifted(const Point& by) const;

  bool has_faces() const { return !normals.empty(); }
  const Point& corner_of(std::size_t face) const {
    return corners[is_box ? 7 * (face % 2) : wiring->faces[face].loop[0]];
  }
  /// The least that any corner lies along a direction, times `unit`.
  std::int64_t lowest(const Point& direction) const {
    if (is_box) {
      return inner(direction, middle) - spread(direction);
    }
    std::int64_t least = INT64_MAX;
    for (const Point& corner : corners) {
      least = std::min(least, inner(direction, corner));
    }
    return least;
  }
  /// How far a box reaches either way along a direction, times `unit`.
  std::int64_t spread(const Point& direction) const {
    return size_of(inner(direction, halves[0])) + size_of(inner(direction, halves[1])) +
           size_of(inner(direction, halves[2]));
  }
  /// The radius of the largest ball that it holds about its middle.
  std::int64_t inner_radius() const;

  const Wiring* wiring = nullptr;
  std::int64_t radius = 0;
  bool is_box = false;
  Point middle{};
  Bounds bounds;
  std::array<Point, 3> halves{};  ///< of a box: from its middle to its faces at +x, +y and +z
  Few<Point, 16> corners;
  Few<Point, 32> normals;  ///< of its faces, in `unit`s

 private:
  void measure();
  void build_box(const std::array<Point, 3>& axes);
};

}  // namespace reprise::detail::physics
