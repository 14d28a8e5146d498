// One method serves every pair of shapes. Two cores are nearest at a face and a corner, or at two
// edges. So it clips against the face that parts them best, and looks at edges only if what is left
// is not as near as that face promised.

#include "physics/manifold.hpp"

namespace reprise::detail::physics {
namespace {

/// An axis must be so much better to be taken over the usual one, or a body at rest would flicker
/// between the two.
constexpr std::int64_t preference = 2 * millimetre;
/// Past this depth, the way out may be by an edge even where a face fits.
constexpr std::int64_t shallow = 20 * millimetre;
/// The cosine of 3 degrees.
constexpr std::int64_t nearly_parallel = unit - (unit / 730);

using Polygon = Few<Point, 32>;

/// The same direction, in few enough bits to multiply.
Point shortened(const Point& p) {
  const int spare = std::max(bits_of(p) - unit_bits, 0);
  return {p[0] >> spare, p[1] >> spare, p[2] >> spare};
}

/// Whether the sine of their angle is below about two to the power of `-bits`.
bool are_parallel(const Point& a, const Point& b, int bits) {
  const Point across = outer(a, b);
  return across == Point{} || bits_of(across) + bits < bits_of(a) + bits_of(b);
}

struct Line {
  Line(const Convex& shape, const Wiring::Edge& edge)
      : from(shape.corners[edge.from]), to(shape.corners[edge.to]) {}
  Point span() const { return to - from; }
  Point nearest(const Point& at) const { return from == to ? from : nearest_between(from, to, at); }

  Point from;
  Point to;
};

/// A point of the first line, and one of the second.
[[gnu::noinline, gnu::flatten]] std::pair<Point, Point> nearest_points(const Line& first,
                                                                       const Line& second) {
  if (first.from == first.to || second.from == second.to) {
    const Point on_second = second.nearest(first.from);
    return {first.nearest(on_second), on_second};
  }
  // It crosses the plane that holds the second and their common perpendicular.
  const Point normal =
      shortened(outer(shortened(outer(first.span(), second.span())), second.span()));
  const std::int64_t whole = inner(normal, first.span());
  const std::int64_t part = inner(normal, second.from - first.from);
  const Point on_second = second.nearest(
      mix(first.from, first.to, whole < 0 ? share_of(-part, -whole) : share_of(part, whole)));
  return {first.nearest(on_second), on_second};
}

/// Leaves what lies behind a plane. Two points are a line, and not a loop.
void clip(const Polygon& polygon, const Point& outward, const Point& on_plane, Polygon& kept) {
  kept.clear();
  const Point* last = &polygon.back();
  std::int64_t last_height = inner(outward, *last - on_plane);
  for (const Point& point : polygon) {
    const std::int64_t height = inner(outward, point - on_plane);
    const bool is_way_back = polygon.size() == 2 && &point == polygon.data();
    if ((height > 0) != (last_height > 0) && !is_way_back && kept.size() < kept.capacity()) {
      kept.push_back(
          mix(*last, point, share_of(size_of(last_height), size_of(height - last_height))));
    }
    if (height <= 0 && kept.size() < kept.capacity()) {
      kept.push_back(point);
    }
    last = &point;
    last_height = height;
  }
}

template <class Touches>
[[gnu::noinline]] Few<Touch, 8> best_four(const Touches& touches, const Point& normal) {
  Few<Touch, 8> kept;
  const auto keep_most = [&](auto score) {
    const Touch& best = *std::ranges::max_element(touches, {}, score);
    if (std::ranges::count(kept, best.on_first, &Touch::on_first) == 0) {
      kept.push_back(best);
    }
  };
  // Among those that lie level, the first is the furthest one way, and so the same from tick to
  // tick.
  const Point origin = touches[0].on_first;
  keep_most([&](const Touch& touch) {
    return inner({5, 3, 2}, touch.on_first - origin) - (2048 * touch.separation);
  });
  const Point start = kept[0].on_first;
  keep_most(
      [&](const Touch& touch) { return inner(touch.on_first - start, touch.on_first - start); });
  const Point aside = shortened(outer(kept.back().on_first - start, normal));
  keep_most([&](const Touch& touch) { return inner(aside, touch.on_first - start); });
  keep_most([&](const Touch& touch) { return -inner(aside, touch.on_first - start); });
  return kept;
}

/// The face of one core that another lies furthest in front of.
struct FaceAxis {
  FaceAxis(const Convex& own, const Convex& other, std::int64_t limit) {
    // Of two opposite faces of a box, only the one that looks at the middle of a line or a box can
    // be the best.
    const bool halves = own.is_box && (other.is_box || !other.has_faces());
    for (std::size_t next = 0; next < own.normals.size() && distance <= limit;
         next += halves ? 2 : 1) {
      const std::size_t at =
          next + (halves && inner(own.normals[next], other.middle - own.middle) < 0 ? 1 : 0);
      const Point& normal = own.normals[at];
      const std::int64_t found =
          (other.lowest(normal) - inner(normal, own.corner_of(at)) + (unit / 2)) >> unit_bits;
      if (found > distance) {
        distance = found;
        face = at;
      }
    }
  }

  std::int64_t distance = INT64_MIN / 2;
  std::size_t face = 0;
};

/// Two edges, and the direction from the second to the first.
struct EdgeAxis {
  std::int64_t distance = INT64_MIN / 2;
  Point normal{};
  const Wiring::Edge* first = nullptr;
  const Wiring::Edge* second = nullptr;
  std::optional<std::pair<Point, Point>> nearest{};
};

/// A bit for each face that looks along a direction.
std::uint32_t faces_towards(const Convex& shape, const Point& direction) {
  std::uint32_t faces = 0;
  for (std::size_t face = 0; face < shape.normals.size(); ++face) {
    faces |= (inner(shape.normals[face], direction) > 0 ? 1U : 0U) << face;
  }
  return faces;
}

bool is_on_outline(const Wiring::Edge& edge, std::uint32_t faces_in_view) {
  const std::uint32_t seen = edge.faces & faces_in_view;
  return edge.faces == 0 || (seen != 0 && seen != edge.faces);
}

class Pair {
 public:
  Pair(const Convex& first, const Convex& second, std::int64_t margin, Manifold& found)
      : first_(first),
        second_(second),
        radii_(first.radius + second.radius),
        limit_(margin + radii_),
        found_(found) {}

  bool collide() {
    found_.touches.clear();
    if (!first_.has_faces() && !second_.has_faces()) {
      return meet_at(edges_at({first_.wiring->edges.data(), second_.wiring->edges.data()}));
    }
    if (first_.corners.size() == 1 && second_.is_box) {
      return meet_ball(first_, second_);
    }
    if (second_.corners.size() == 1 && first_.is_box) {
      return meet_ball(second_, first_);
    }
    const FaceAxis of_second(second_, first_, limit_);
    if (of_second.distance > limit_) {
      return false;
    }
    const FaceAxis of_first(first_, second_, limit_);
    if (of_first.distance > limit_) {
      return false;
    }
    found_.is_on_face = of_first.distance <= of_second.distance + (preference / 2);
    const FaceAxis& face = found_.is_on_face ? of_second : of_first;
    const std::int64_t nearest = meet_on_face(face);
    if (nearest <= face.distance + preference && face.distance > -shallow) {
      return !found_.touches.empty();
    }
    return reconsider(face);
  }

 private:
  /// The commonest pair, the short way.
  bool meet_ball(const Convex& ball, const Convex& box) {
    const Point& centre = ball.corners[0];
    Point outside{};
    int sides = 0;
    std::int64_t distance = INT64_MIN;
    Point normal{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Point& out = box.normals[(2 * axis) + 1];
      const std::int64_t offset = along(out, centre - box.middle);
      const std::int64_t height = size_of(offset) - along(out, box.halves[axis]);
      const Point& facing = box.normals[(2 * axis) + (offset < 0 ? 0 : 1)];
      if (height > 0) {
        outside = outside + Point{facing[0] * height, facing[1] * height, facing[2] * height};
        ++sides;
      }
      if (height > distance) {
        distance = height;
        normal = facing;
      }
    }
    if (distance <= limit_ && sides > 1) {
      normal = quick_direction(outside);
      distance =
          along(normal, scaled({outside[0] >> 28, outside[1] >> 28, outside[2] >> 28}, unit / 4));
    }
    if (distance > limit_) {
      return false;
    }
    found_.is_on_face = &box == &second_;
    found_.touches.push_back(touch_over(centre, normal, distance));
    found_.normal = found_.is_on_face ? normal : Point{} - normal;
    found_.separation = distance - radii_;
    found_.is_on_face = found_.is_on_face && sides <= 1;
    return true;
  }

  bool reconsider(const FaceAxis& face) {
    constexpr std::int64_t apart = millimetre / 4;
    const bool may_cross = first_.corners.size() > 1 && second_.corners.size() > 1 &&
                           (radii_ == 0 || face.distance <= apart);
    EdgeAxis edges = may_cross ? crossing_edges() : EdgeAxis{};
    if (edges.distance > limit_) {
      return false;
    }
    // A plane between two cores says too little of how their rounded parts meet.
    if (radii_ > 0 && std::max(edges.distance, face.distance) > apart) {
      edges = nearest_edges();
    } else if (edges.distance <= face.distance + preference) {
      if (found_.touches.empty()) {
        meet_at_corner(face);
      }
      return true;
    }
    return (!found_.touches.empty() && along(edges.normal, found_.normal) > nearly_parallel) ||
           meet_at(edges);
  }

  const Convex& reference() const { return found_.is_on_face ? second_ : first_; }
  const Convex& incident() const { return found_.is_on_face ? first_ : second_; }

  const Point& deepest_corner(const Point& normal) const {
    return *std::ranges::min_element(incident().corners, {},
                                     [&](const Point& corner) { return inner(normal, corner); });
  }

  /// The part of the incident shape that faces a plane.
  void list_facing(const Point& normal, Polygon& polygon) const {
    const Convex& shape = incident();
    if (!shape.has_faces()) {
      polygon.assign(shape.corners.begin(), shape.corners.end());
      return;
    }
    // A box's most opposite face always has its deepest corner.
    const unsigned deepest =
        shape.is_box ? ~0U : 1U << (&deepest_corner(normal) - shape.corners.data());
    std::size_t best = 0;
    std::int64_t least = INT64_MAX;
    for (std::size_t face = 0; face < shape.normals.size(); ++face) {
      const bool has_deepest = (shape.wiring->faces[face].corners & deepest) != 0;
      const std::int64_t score = along(normal, shape.normals[face]) + (has_deepest ? 0 : unit);
      if (score < least) {
        least = score;
        best = face;
      }
    }
    for (const std::uint8_t corner : shape.wiring->faces[best].loop) {
      polygon.push_back(shape.corners[corner]);
    }
  }

  /// `point` is of the incident core, and `height` above the reference core.
  Touch touch_over(const Point& point, const Point& normal, std::int64_t height) const {
    const Point on_reference = point - scaled(normal, height - reference().radius);
    const Point on_incident = point - scaled(normal, incident().radius);
    return found_.is_on_face ? Touch{on_incident, on_reference, height - radii_}
                             : Touch{on_reference, on_incident, height - radii_};
  }

  /// Gives the least height of the incident core over the face itself.
  std::int64_t meet_on_face(const FaceAxis& axis) {
    const Convex& shape = reference();
    const Point& normal = shape.normals[axis.face];
    std::array<Polygon, 2> both;
    Polygon* polygon = both.data();
    Polygon* spare = &both[1];
    list_facing(normal, *polygon);
    const auto cut_off = [&](const Point& outward, const Point& on_plane) {
      if (std::ranges::any_of(*polygon,
                              [&](const Point& at) { return inner(outward, at - on_plane) > 0; })) {
        clip(*polygon, outward, on_plane, *spare);
        std::swap(polygon, spare);
      }
    };
    const Wiring::Loop& loop = shape.wiring->faces[axis.face].loop;
    for (std::size_t side = 0; side < loop.size(); ++side) {
      // A box's sides are its other faces.
      const std::size_t face = ((axis.face & ~std::size_t{1}) + 2 + side) % 6;
      const Point& from = shape.is_box ? shape.corner_of(face) : shape.corners[loop[side]];
      cut_off(shape.is_box
                  ? shape.normals[face]
                  : shortened(outer(shape.corners[loop[(side + 1) % loop.size()]] - from, normal)),
              from);
    }

    std::int64_t nearest = INT64_MAX;
    Few<Touch, 32> touches;
    const Point& on_face = shape.corner_of(axis.face);
    for (const Point& point : *polygon) {
      const std::int64_t height = along(normal, point - on_face);
      nearest = std::min(nearest, height);
      if (height <= limit_) {
        touches.push_back(touch_over(point, normal, height));
      }
    }
    found_.normal = found_.is_on_face ? normal : Point{} - normal;
    found_.separation = (touches.empty() ? axis.distance : nearest) - radii_;
    if (touches.size() > 4) {
      found_.touches = best_four(touches, normal);
    } else {
      found_.touches.assign(touches.begin(), touches.end());
    }
    return nearest;
  }

  /// For shapes that are apart, and not yet in front of each other.
  [[gnu::noinline]] void meet_at_corner(const FaceAxis& axis) {
    const Point& normal = reference().normals[axis.face];
    const Point corner = deepest_corner(normal);
    // Of the two, the smaller shape's corner is the nearer to where they will meet.
    const Point& other = *std::ranges::min_element(reference().corners, {}, [&](const Point& one) {
      return length_of(one - incident().middle);
    });
    const bool is_smaller =
        length_of(corner - incident().middle) <= length_of(other - reference().middle);
    found_.touches.push_back(
        touch_over(is_smaller ? corner : other + scaled(normal, along(normal, corner - other)),
                   normal, axis.distance));
  }

  /// Two edges can part the cores only if each is on its shape's outline as seen along the other.
  [[gnu::noinline, gnu::flatten]] EdgeAxis crossing_edges() const {
    if (first_.is_box && second_.is_box) {
      return crossing_box_edges();
    }
    Few<std::uint32_t, 128> in_view_of_first;
    for (const Wiring::Edge& edge : second_.wiring->edges) {
      if (in_view_of_first.size() < in_view_of_first.capacity()) {
        in_view_of_first.push_back(faces_towards(first_, Line(second_, edge).span()));
      }
    }
    EdgeAxis best;
    for (const Wiring::Edge& own : first_.wiring->edges) {
      const Line a(first_, own);
      const std::uint32_t in_view = faces_towards(second_, a.span());
      for (std::size_t at = 0; at < in_view_of_first.size(); ++at) {
        const Wiring::Edge& other = second_.wiring->edges[at];
        if (is_on_outline(other, in_view) && is_on_outline(own, in_view_of_first[at])) {
          try_edges(own, other, best);
        }
      }
    }
    if (best.first != nullptr) {
      // Rounding can pass a pair that is not quite on the outlines.
      best.distance =
          (first_.lowest(best.normal) + second_.lowest(Point{} - best.normal)) >> unit_bits;
    }
    return best;
  }

  /// The same, among edges that have only three directions each.
  EdgeAxis crossing_box_edges() const {
    EdgeAxis best;
    const Point apart = first_.middle - second_.middle;
    for (std::size_t own = 0; own < 3; ++own) {
      for (std::size_t other = 0; other < 3; ++other) {
        const Point axis = shortened(outer(first_.halves[own], second_.halves[other]));
        const std::int64_t ahead = inner(axis, apart);
        const std::int64_t gap = size_of(ahead) - first_.spread(axis) - second_.spread(axis);
        const std::int64_t distance = gap / std::max<std::int64_t>(length_of(axis), 1);
        if (distance > best.distance &&
            !are_parallel(first_.halves[own], second_.halves[other], 9)) {
          best.distance = distance;
          best.normal = ahead < 0 ? Point{} - axis : axis;
          best.first = box_edge(first_, own, Point{} - best.normal);
          best.second = box_edge(second_, other, best.normal);
        }
      }
    }
    best.normal = quick_direction(best.normal);
    return best;
  }

  /// The one along an axis that lies furthest in a direction.
  static const Wiring::Edge* box_edge(const Convex& box, std::size_t axis, const Point& direction) {
    std::uint32_t faces = 0;
    for (const std::size_t side : {(axis + 1) % 3, (axis + 2) % 3}) {
      faces |= 1U << ((2 * side) + (inner(direction, box.halves[side]) > 0 ? 1 : 0));
    }
    return &*std::ranges::find(box.wiring->edges, faces, &Wiring::Edge::faces);
  }

  void try_edges(const Wiring::Edge& own, const Wiring::Edge& other, EdgeAxis& best) const {
    const Line a(first_, own);
    const Line b(second_, other);
    if (are_parallel(a.span(), b.span(), 9)) {
      return;
    }
    const Point axis = shortened(outer(a.span(), b.span()));
    const std::int64_t into_first = first_.has_faces() ? inner(axis, first_.middle - a.from) : 0;
    const std::int64_t out_of_second =
        second_.has_faces() ? inner(axis, b.from - second_.middle) : 0;
    const bool is_backwards = into_first < 0 || out_of_second < 0;
    if (is_backwards && (into_first > 0 || out_of_second > 0)) {
      return;
    }
    const std::int64_t distance = inner(axis, a.from - b.from) /
                                  std::max<std::int64_t>(length_of(axis), 1) *
                                  (is_backwards ? -1 : 1);
    if (distance > best.distance) {
      best = {distance, quick_direction(is_backwards ? Point{} - axis : axis), &own, &other};
    }
  }

  /// The edges of a core that can be nearest to another. That lies in front of one of such an
  /// edge's faces, and on a box in front of both.
  static Few<const Wiring::Edge*, 128> edges_facing(const Convex& own, const Convex& other) {
    std::uint32_t faces = 0;
    for (std::size_t face = 0; face < own.normals.size(); ++face) {
      const Point& normal = own.normals[face];
      const std::int64_t height =
          -other.lowest(Point{} - normal) - inner(normal, own.corner_of(face));
      faces |= (height >= -preference * unit ? 1U : 0U) << face;
    }
    Few<const Wiring::Edge*, 128> edges;
    for (bool needs_both : {own.is_box, false}) {
      for (const Wiring::Edge& edge : own.wiring->edges) {
        const std::uint32_t seen = edge.faces & faces;
        if ((needs_both ? seen == edge.faces : seen != 0 || faces == 0) &&
            edges.size() < edges.capacity()) {
          edges.push_back(&edge);
        }
      }
      if (!edges.empty()) {
        break;
      }
    }
    return edges;
  }

  /// For cores that are apart.
  EdgeAxis nearest_edges() const {
    const auto of_second = edges_facing(second_, first_);
    std::pair<const Wiring::Edge*, const Wiring::Edge*> best{first_.wiring->edges.data(),
                                                             second_.wiring->edges.data()};
    std::optional<std::pair<Point, Point>> nearest;
    std::int64_t least = INT64_MAX;
    for (const Wiring::Edge* own : edges_facing(first_, second_)) {
      for (const Wiring::Edge* other : of_second) {
        const auto points = nearest_points({first_, *own}, {second_, *other});
        if (const Point gap = points.first - points.second; inner(gap, gap) < least) {
          least = inner(gap, gap);
          best = {own, other};
          nearest = points;
        }
      }
    }
    return edges_at(best, nearest);
  }

  EdgeAxis edges_at(std::pair<const Wiring::Edge*, const Wiring::Edge*> edges,
                    const std::optional<std::pair<Point, Point>>& known = {}) const {
    const auto nearest =
        known ? *known : nearest_points({first_, *edges.first}, {second_, *edges.second});
    const Point gap = nearest.first - nearest.second;
    if (inner(gap, gap) > limit_ * limit_) {
      return {INT64_MAX};
    }
    const Point normal = gap == Point{} ? Point{0, unit, 0} : quick_direction(gap);
    return {along(normal, gap), normal, edges.first, edges.second, nearest};
  }

  /// Edges that lie side by side meet at both ends of the stretch that they share.
  [[gnu::noinline, gnu::flatten]] bool meet_at(const EdgeAxis& axis) {
    if (axis.distance > limit_) {
      return false;
    }
    found_.normal = axis.normal;
    found_.separation = axis.distance - radii_;
    found_.is_on_face = false;
    found_.touches.clear();
    const auto add = [&](const Point& on_first, const Point& on_second, std::int64_t distance) {
      found_.touches.push_back({on_first - scaled(axis.normal, first_.radius),
                                on_second + scaled(axis.normal, second_.radius),
                                distance - radii_});
    };
    const Line a(first_, *axis.first);
    const Line b(second_, *axis.second);
    if (a.from != a.to && b.from != b.to && are_parallel(a.span(), b.span(), 4)) {
      const Point start = a.nearest(b.from);
      const Point end = a.nearest(b.to);
      if (length_of(end - start) > 10 * millimetre) {
        for (const Point& point : {start, end}) {
          const Point other = b.nearest(point);
          add(point, other, std::max(along(axis.normal, point - other), axis.distance));
        }
        // They may cross between those ends.
        if (std::min(found_.touches[0].separation, found_.touches[1].separation) <=
            found_.separation + preference) {
          return true;
        }
      }
    }
    const auto [on_first, on_second] = axis.nearest ? *axis.nearest : nearest_points(a, b);
    add(on_first, on_second, axis.distance);
    return true;
  }

  const Convex& first_;
  const Convex& second_;
  std::int64_t radii_;
  std::int64_t limit_;  ///< how far apart the cores may be
  Manifold& found_;
};

}  // namespace

void Manifold::keep_four() {
  if (touches.size() > 4) {
    touches = best_four(touches, normal);
  }
}

[[gnu::noinline, gnu::flatten]] bool collide(const Convex& first, const Convex& second,
                                             std::int64_t margin, Manifold& found) {
  return Pair(first, second, margin, found).collide();
}

}  // namespace reprise::detail::physics
