#include "collision/facet.hpp"

#include <boost/container/static_vector.hpp>

namespace reprise::detail {
namespace {

/// A sphere that is smaller than this millimetre is cast as a ray.
constexpr std::int64_t smallest_sphere = 64;
/// A ray takes facets to be this much wider, so that rounding lets none through a shared edge.
constexpr std::int64_t edge_slack = 2;

Gap gap_between(const Point& from, const Point& to) {
  return {to - from, inner(to - from, to - from)};
}

Gap gap_from_edge(const Point& a, const Point& b, const Point& from, std::size_t axis,
                  std::int64_t length) {
  Point on_line = from;
  const auto follow = [&](const Point& on_edge) {
    on_line[axis] = std::clamp(on_edge[axis], from[axis], from[axis] + length);
  };
  if (length != 0) {
    Point edge = b - a;
    edge[axis] = 0;
    const Point abreast = mix(a, b, share_of(inner(from - a, edge), inner(edge, edge)));
    follow(abreast);
    if (on_line[axis] == abreast[axis]) {
      return gap_between(abreast, on_line);
    }
  }
  const Point on_edge = nearest_between(a, b, on_line);
  follow(on_edge);
  return gap_between(on_edge, on_line);
}

std::optional<Strike> cast_ray(const Facet& facet, const RawRay& ray, std::int64_t limit) {
  const Point normal = widen(facet.normal);
  const std::int64_t elevation = facet.elevation(ray.origin);
  const std::int64_t side = elevation < 0 ? -1 : 1;
  const std::int64_t closing =
      -side * rounding_shift(inner(normal, ray.direction), Fixed::fraction_bits);
  if (closing <= 0 || side * elevation >= closing * (limit + 1)) {
    return std::nullopt;
  }
  const std::int64_t distance = side * elevation / closing;
  const Point at = ray.at(distance);
  if (!facet.covers(at, edge_slack) || !touch(facet.bounds(), Bounds::around(at, at, edge_slack))) {
    return std::nullopt;
  }
  return Strike{distance, side < 0 ? Point{} - normal : normal, facet.surface};
}

/// The gap is a convex function of the distance, so Newton's steps never pass the first touch.
[[gnu::noinline]] std::optional<Strike> cast_sphere(const Facet& facet, const RawRay& ray,
                                                    std::int64_t radius, std::int64_t limit) {
  const std::optional<Passage> passage = pass_through(ray, facet.bounds(), radius);
  if (!passage) {
    return std::nullopt;
  }
  for (std::int64_t distance = passage->enter; distance <= std::min(passage->leave, limit);) {
    const Gap gap = facet.gap_to(ray.at(distance));
    const std::int64_t apart = root_of(gap.squared);
    if (apart <= radius + 1) {
      return Strike{distance, direction_of(gap.across), facet.surface};
    }
    const std::int64_t closing =
        -inner(gap.across, ray.direction) * (unit >> Fixed::fraction_bits) / apart;
    if (closing <= 0) {
      break;
    }
    distance += (apart - radius) * unit / closing;
  }
  return std::nullopt;
}

/// Whether any of the facet is left once all outside the box has been cut away.
bool crosses(const Facet& facet, const Point& low, const Point& high) {
  // Each cut adds a corner at most. The rest is room for what rounding may add.
  using Polygon = boost::container::static_vector<Point, 32>;
  Polygon polygon{facet.corner(0), facet.corner(1), facet.corner(2)};
  for (std::size_t side = 0; side < 6; ++side) {
    const std::size_t axis = side / 2;
    const auto inside = [&](const Point& at) {
      return side % 2 == 0 ? at[axis] - low[axis] : high[axis] - at[axis];
    };
    Polygon kept;
    for (std::size_t at = 0; at < polygon.size(); ++at) {
      const Point& a = polygon[at];
      const Point& b = polygon[(at + 1) % polygon.size()];
      if (inside(a) >= 0) {
        kept.push_back(a);
      }
      if ((inside(a) < 0) != (inside(b) < 0)) {
        kept.push_back(mix(a, b, share_of(size_of(inside(a)), size_of(inside(a) - inside(b)))));
        kept.back()[axis] = side % 2 == 0 ? low[axis] : high[axis];
      }
    }
    polygon = kept;
  }
  return !polygon.empty();
}

/// Whether a corner or an edge of the box is so near. One with no width is tried only once.
bool edges_within(const Facet& facet, const Point& low, const Point& high, std::int64_t reach) {
  for (std::size_t edge = 0; edge < 12; ++edge) {
    const std::size_t axis = edge / 4;
    Point from = low;
    bool is_repeat = low[axis] == high[axis] && axis != y_axis;
    for (const std::size_t bit : {1U, 2U}) {
      if (const std::size_t other = (axis + bit) % 3; (edge & bit) != 0) {
        from[other] = high[other];
        is_repeat |= low[other] == high[other];
      }
    }
    if (!is_repeat && facet.gap_to(from, axis, high[axis] - low[axis]).squared <= reach * reach) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<Facet> Facet::make(const std::array<Corner, 3>& corners, Name surface) {
  const Point first = widen(corners[0]);
  const Point across = outer(widen(corners[1]) - first, widen(corners[2]) - first);
  return across == Point{}
             ? std::nullopt
             : std::optional(Facet{corners, to_corner(direction_of(across)), surface});
}

bool Facet::covers(const Point& at, std::int64_t slack) const {
  // As seen along the axis that it faces most.
  std::size_t axis = size_of(normal[0]) >= size_of(normal[1]) ? 0 : 1;
  axis = size_of(normal[2]) > size_of(normal[axis]) ? 2 : axis;
  const std::size_t u = axis == 2 ? 0 : axis + 1;
  const std::size_t v = axis == 0 ? 2 : axis - 1;
  for (std::size_t edge = 0; edge < 3; ++edge) {
    const Corner& a = corners[edge];
    const Corner& b = corners[edge == 2 ? 0 : edge + 1];
    const std::int64_t du = std::int64_t{b[u]} - a[u];
    const std::int64_t dv = std::int64_t{b[v]} - a[v];
    const std::int64_t turn = (du * (at[v] - a[v])) - (dv * (at[u] - a[u]));
    if ((normal[axis] < 0 ? -turn : turn) < -slack * (size_of(du) + size_of(dv))) {
      return false;
    }
  }
  return true;
}

[[gnu::noinline, gnu::flatten]] Gap Facet::gap_to(const Point& from, std::size_t axis,
                                                  std::int64_t length) const {
  Point to = from;
  to[axis] += length;
  const std::int64_t first = elevation(from);
  const std::int64_t last = first + (normal[axis] * length);
  if ((first < 0) != (last < 0)) {
    if (covers(mix(from, to, share_of(size_of(first), size_of(first - last))))) {
      return {};
    }
  } else {
    const bool first_is_nearer = size_of(first) <= size_of(last);
    const Point across =
        scaled(widen(normal), rounding_shift(first_is_nearer ? first : last, unit_bits));
    if (covers((first_is_nearer ? from : to) - across)) {
      return {across, inner(across, across)};
    }
  }
  Gap least = gap_from_edge(corner(0), corner(1), from, axis, length);
  for (const std::size_t edge : {1U, 2U}) {
    const Gap gap = gap_from_edge(corner(edge), corner(edge + 1), from, axis, length);
    least = gap.squared < least.squared ? gap : least;
  }
  return least;
}

std::optional<Strike> Facet::cast(const RawRay& ray, std::int64_t radius,
                                  std::int64_t limit) const {
  return radius < smallest_sphere ? cast_ray(*this, ray, limit)
                                  : cast_sphere(*this, ray, radius, limit);
}

bool Facet::within(const Solid& solid, std::int64_t gap) const {
  const std::int64_t reach = solid.radius + gap;
  const Bounds near = bounds().grown(reach);
  // Only this part of the core can be near, and cutting it down keeps the products small.
  Point low;
  Point high;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    low[axis] = std::max<std::int64_t>(solid.core_low(axis), near.low[axis]);
    high[axis] = std::min<std::int64_t>(solid.core_high(axis), near.high[axis]);
    if (low[axis] > high[axis]) {
      return false;
    }
  }
  if (crosses(*this, low, high)) {
    return true;
  }
  const auto is_near = [&](const Corner& at) { return detail::within(solid, {{at, at}}, gap); };
  return reach > 0 &&
         (std::ranges::any_of(corners, is_near) || edges_within(*this, low, high, reach));
}

bool Facet::edge_touches(const Facet& other) const {
  if (!touch(bounds().grown(smallest_sphere), other.bounds())) {
    return false;
  }
  return std::ranges::any_of(std::array{0U, 1U, 2U}, [&](std::size_t edge) {
    const RawRay along = ray_between(corner(edge), corner(edge + 1));
    return other.cast(along, smallest_sphere, along.length).has_value();
  });
}

RayHit to_hit(const RawRay& ray, const Strike& strike, ActorId actor) {
  const Vec3 normal =
      strike.distance == 0 ? -to_vector(ray.direction) : to_unit_vector(strike.normal);
  return {actor, Fixed::from_raw(strike.distance), to_vector(ray.at(strike.distance)), normal,
          strike.surface};
}

}  // namespace reprise::detail
