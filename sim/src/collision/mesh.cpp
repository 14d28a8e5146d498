#include "collision/mesh.hpp"

#include <utility>

namespace reprise::detail {
namespace {

/// Points that are so near to a plane lie in it. It is well above what rounding makes of a typed
/// number.
constexpr std::int64_t flatness = 8 * unit;

/// Whether these three points are a facet of the hull. Where more lie in their plane, the face is a
/// fan: from the first of them to each edge of its outline.
bool is_face(std::span<const Corner> points, const std::array<std::uint8_t, 3>& face) {
  const std::optional<Facet> facet =
      Facet::make({points[face[0]], points[face[1]], points[face[2]]}, {});
  if (!facet) {
    return false;
  }
  const Point inward =
      direction_of(outer(widen(facet->normal), facet->corner(2) - facet->corner(1)));
  bool has_depth = false;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const Point at = widen(points[index]);
    const std::int64_t elevation = facet->elevation(at);
    if (elevation < -flatness) {
      has_depth = true;
    } else if (elevation > flatness || index < face[0] ||
               inner(inward, at - facet->corner(1)) < -flatness) {
      return false;
    }
  }
  return has_depth;
}

}  // namespace

Mesh::Mesh(std::vector<Facet> facets, BoxTree tree)
    : facets_(std::move(facets)), tree_(std::move(tree)) {
  for (const Facet& facet : facets_) {
    bounds_ = bounds_.joined(facet.bounds());
  }
}

Mesh::Faces Mesh::hull_of(std::span<const Corner> points) {
  Faces faces;
  const auto count = static_cast<std::uint8_t>(points.size());
  const auto is_repeat = [&](std::uint8_t index) {
    return std::ranges::count(points.first(index), points[index]) != 0;
  };
  for (std::uint8_t a = 0; a < count; ++a) {
    for (auto b = static_cast<std::uint8_t>(a + 1); b < count; ++b) {
      for (auto c = static_cast<std::uint8_t>(a + 1); c < count; ++c) {
        if (is_face(points, {a, b, c}) && !is_repeat(b) && !is_repeat(c)) {
          faces.push_back({a, b, c});
        }
      }
    }
  }
  return faces;
}

void Mesh::clear() {
  facets_.clear();
  hull_ends_.clear();
  bounds_ = nowhere;
}

void Mesh::enclose(std::span<const Corner> points, const Faces& faces, Name surface) {
  bounds_ = bounds_.joined(bounds_of(points));
  for (const auto& [a, b, c] : faces) {
    if (const std::optional<Facet> facet =
            Facet::make({points[a], points[b], points[c]}, surface)) {
      facets_.push_back(*facet);
    }
  }
  hull_ends_.push_back(facets_.size());
}

bool Mesh::contains(const Point& at) const {
  if (hull_ends_.empty() || !touch(bounds_, Bounds::around(at, at, 0))) {
    return false;
  }
  std::size_t first = 0;
  return std::ranges::any_of(hull_ends_, [&](std::size_t end) {
    const std::span<const Facet> hull = facets().first(end).subspan(std::exchange(first, end));
    return !hull.empty() &&
           std::ranges::all_of(hull, [&](const Facet& facet) { return facet.elevation(at) <= 0; });
  });
}

[[gnu::noinline, gnu::flatten]] std::optional<Strike> Mesh::cast(const RawRay& ray,
                                                                 std::int64_t radius) const {
  if (contains(ray.origin)) {
    return Strike{0, {}, facets_.front().surface};
  }
  std::optional<Strike> first;
  std::uint32_t first_index = 0;
  std::int64_t limit = ray.length;
  const auto test = [&](std::uint32_t index) {
    const std::optional<Strike> strike = facets_[index].cast(ray, radius, limit);
    if (strike && (!first || strike->distance < limit || index < first_index)) {
      first = strike;
      first_index = index;
      limit = strike->distance;
    }
  };
  if (tree_) {
    tree_->along(ray, radius, limit, test);
  }
  for (std::uint32_t index = 0; !tree_ && index < facets_.size(); ++index) {
    test(index);
  }
  return first;
}

bool Mesh::within(const Solid& solid, std::int64_t gap) const {
  bool found = contains({solid.core_low(0), solid.core_low(1), solid.core_low(2)});
  visit_near(solid.bounds.grown(gap), [&](const Facet& facet, const Bounds& /*bounds*/) {
    found = found || facet.within(solid, gap);
  });
  return found;
}

bool Mesh::touches(const Mesh& hull) const {
  bool found = !hull.facets_.empty() && contains(hull.facets_.front().corner(0));
  visit_near(hull.bounds_.grown(touching_gap), [&](const Facet& facet, const Bounds& bounds) {
    if (!found) {
      found = hull.contains(facet.corner(0));
      hull.visit_near(bounds.grown(touching_gap), [&](const Facet& other, const Bounds& /*own*/) {
        found = found || facet.edge_touches(other) || other.edge_touches(facet);
      });
    }
  });
  return found;
}

}  // namespace reprise::detail
