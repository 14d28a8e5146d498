#include "collision/solid.hpp"

#include "math/roots.hpp"

namespace reprise {
namespace detail {
namespace {

/// The distance along the ray at which it reaches a coordinate. It moves along that axis.
std::int64_t crossing(const RawRay& ray, std::size_t axis, std::int64_t coordinate) {
  return (coordinate - ray.origin[axis]) * Fixed::raw_one / ray.direction[axis];
}

/// Where, between two distances, the ray first comes within `reach` of the core. On that stretch
/// one face, edge or corner is the nearest, so the squared distance is a single quadratic.
std::optional<std::int64_t> first_within(const RawRay& ray, std::int64_t from, std::int64_t to,
                                         const Solid& solid, std::int64_t reach) {
  const Point start = ray.at(from);
  const Point middle = ray.at((from + to) / 2);
  Point offset{};
  Point heading{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (const std::int64_t past = solid.past_core(axis, middle[axis]); past != 0) {
      offset[axis] = start[axis] - (middle[axis] - past);
      heading[axis] = ray.direction[axis];
    }
  }
  const auto product = [](const Point& a, const Point& b) {
    return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]);
  };
  if (product(offset, offset) <= reach * reach) {
    return from;
  }
  const std::int64_t closing = -product(offset, heading);
  if (closing <= 0) {
    return std::nullopt;
  }
  // Going by the nearest approach, and not the discriminant, keeps every product within 64 bits.
  const std::int64_t speed_squared = product(heading, heading);
  const std::int64_t nearest_at = closing * Fixed::raw_one / speed_squared;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    offset[axis] += rounding_shift(heading[axis] * nearest_at, Fixed::fraction_bits);
  }
  const std::int64_t half_chord_squared = (reach * reach) - product(offset, offset);
  if (half_chord_squared < 0) {
    return std::nullopt;
  }
  const std::int64_t before = (integer_sqrt(static_cast<std::uint64_t>(half_chord_squared)) << 30) /
                              integer_sqrt(static_cast<std::uint64_t>(speed_squared) << 28U);
  const std::int64_t distance = from + std::max<std::int64_t>(nearest_at - before, 0);
  return distance <= to ? std::optional(distance) : std::nullopt;
}

std::optional<std::int64_t> cast_rounded(const RawRay& ray, const Passage& passage,
                                         const Solid& solid, std::int64_t reach) {
  for (std::int64_t from = passage.enter;;) {
    std::int64_t to = passage.leave;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (ray.direction[axis] == 0) {
        continue;
      }
      for (const std::int64_t face : {solid.core_low(axis), solid.core_high(axis)}) {
        const std::int64_t at = crossing(ray, axis, face);
        to = at > from ? std::min(to, at) : to;
      }
    }
    const std::optional<std::int64_t> distance = first_within(ray, from, to, solid, reach);
    if (distance || to == passage.leave) {
      return distance;
    }
    from = to;
  }
}

}  // namespace

RawRay::RawRay(const Ray& ray)
    : origin(to_point(ray.origin)),
      direction(to_point(ray.direction)),
      length(clamp(ray.length, 0, 4 * world_extent).raw()) {
  const Vec3 heading = to_vector(direction);
  if (heading != Vec3{} && abs(length_squared(heading) - 1) > 0.01_fx) {
    fail("a ray's direction must be a unit vector: use `normalized` or `forward`");
  }
}

std::optional<Passage> pass_through(const RawRay& ray, const Bounds& bounds, std::int64_t margin) {
  Passage passage{0, ray.length, {}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int64_t low = bounds.low[axis] - margin;
    const std::int64_t high = bounds.high[axis] + margin;
    const std::int64_t origin = ray.origin[axis];
    const std::int64_t heading = ray.direction[axis];
    if ((origin < low && heading <= 0) || (origin > high && heading >= 0)) {
      return std::nullopt;
    }
    if (heading == 0) {
      continue;
    }
    if (const std::int64_t enter = crossing(ray, axis, heading > 0 ? low : high);
        enter > passage.enter) {
      passage.enter = enter;
      passage.entry_axis = axis;
    }
    passage.leave = std::min(passage.leave, crossing(ray, axis, heading > 0 ? high : low));
  }
  return passage.enter <= passage.leave ? std::optional(passage) : std::nullopt;
}

bool within(const Solid& a, const Solid& b, std::int64_t gap) {
  const std::int64_t reach = std::int64_t{a.radius} + b.radius + gap;
  std::int64_t apart_squared = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int64_t apart = std::max({std::int64_t{0}, a.core_low(axis) - b.core_high(axis),
                                         b.core_low(axis) - a.core_high(axis)});
    if (apart > reach) {
      return false;
    }
    apart_squared += apart * apart;
  }
  return apart_squared <= reach * reach;
}

std::optional<RayHit> cast(const RawRay& ray, std::int64_t radius, const Solid& solid) {
  const std::optional<Passage> passage = pass_through(ray, solid.bounds, radius);
  if (!passage) {
    return std::nullopt;
  }
  const std::int64_t reach = solid.radius + radius;
  const std::optional<std::int64_t> distance =
      reach == 0 ? passage->enter : cast_rounded(ray, *passage, solid, reach);
  if (!distance) {
    return std::nullopt;
  }
  const Point point = ray.at(*distance);
  Point outward{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (*distance == 0 || (reach == 0 && passage->entry_axis == axis)) {
      outward[axis] = -ray.direction[axis];
    } else if (reach != 0) {
      outward[axis] = solid.past_core(axis, point[axis]);
    }
  }
  return RayHit{solid.actor, Fixed::from_raw(*distance), to_vector(point),
                normalized(to_vector(outward))};
}

}  // namespace detail

bool overlaps(const Body& a, const Body& b) {
  return detail::within(detail::to_solid(a), detail::to_solid(b), 0);
}

std::optional<RayHit> cast(const Ray& ray, Fixed radius, const Body& body) {
  return detail::cast(detail::RawRay(ray), detail::raw_radius(radius), detail::to_solid(body));
}

}  // namespace reprise
