#include <cassert>
#include <cstring>
#include <map>
#include <utility>

#include "maps/doors.hpp"
#include "maps/map_draft.hpp"
#include "maps/map_format.hpp"
#include "state/hash.hpp"

namespace reprise::detail {
namespace {

class MapWriter {
 public:
  void append(std::span<const std::byte> more) {
    bytes.insert(bytes.end(), more.begin(), more.end());
  }
  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) {
      bytes.push_back(static_cast<std::byte>(value | 0x80U));
    }
    bytes.push_back(static_cast<std::byte>(value));
  }
  void sized(std::span<const std::byte> more) {
    number(more.size());
    append(more);
  }
  void difference(std::int64_t by) { number((2 * magnitude(by)) - (by < 0 ? 1 : 0)); }
  void corner(const Corner& at) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      difference(std::int64_t{at[axis]} - std::exchange(last_corner_[axis], at[axis]));
    }
  }
  void section(map_format::Section kind, const MapWriter& content) {
    number(static_cast<std::uint64_t>(kind));
    sized(content.bytes);
  }

  std::vector<std::byte> bytes;

 private:
  Corner last_corner_{};
};

void check_count(std::size_t count, std::size_t most, const std::string& what) {
  if (count > most) {
    reject(std::to_string(count) + ' ' + what + " are more than a map's limit of " +
           std::to_string(most));
  }
}

/// Puts the items in the order of a tree, and gives its outline.
template <class Item>
BoxTree::Outline order_by_tree(std::vector<Item>& items, std::vector<Bounds>& bounds) {
  bounds.resize(items.size());
  std::ranges::transform(items, bounds.begin(), &Item::bounds);
  const BoxTree::Plan plan = BoxTree::plan(bounds);
  const std::vector<Item> unordered = items;
  std::ranges::transform(plan.order, items.begin(),
                         [&](std::uint32_t at) { return unordered[at]; });
  std::ranges::transform(items, bounds.begin(), &Item::bounds);
  return plan.outline;
}

/// Gives the mesh too, with each surface as its index.
Mesh write_triangles(const MapDraft& draft, MapWriter& out) {
  std::vector<Facet> facets;
  for (const auto& [corners, surface] : draft.triangles) {
    const std::array<Corner, 3> raw{to_corner(to_place(corners[0])),
                                    to_corner(to_place(corners[1])),
                                    to_corner(to_place(corners[2]))};
    if (const std::optional<Facet> facet = Facet::make(raw, Name::from_hash(surface))) {
      facets.push_back(*facet);
    }
  }
  if (facets.empty()) {
    reject("there are no triangles");
  }
  check_count(facets.size(), max_map_triangles, "triangles");
  std::vector<Bounds> bounds;
  const BoxTree::Outline outline = order_by_tree(facets, bounds);

  std::map<Corner, std::int64_t> numbers;
  MapWriter vertices;
  MapWriter triangles;
  std::int64_t last = 0;
  for (const Facet& facet : facets) {
    for (const Corner& corner : facet.corners) {
      const auto [known, is_new] = numbers.emplace(corner, numbers.size());
      if (is_new) {
        vertices.corner(corner);
      }
      triangles.difference(known->second - std::exchange(last, known->second));
    }
    triangles.difference(facet.surface.hash);
  }
  out.number(numbers.size());
  out.append(vertices.bytes);
  out.number(facets.size());
  out.append(triangles.bytes);
  out.sized(std::as_bytes(std::span(outline)));
  return {std::move(facets), BoxTree::make(outline, bounds).value_or(BoxTree{})};
}

/// A baked height is that of a cell, which is a little above the ground.
Corner on_ground(Vec3 point, const Mesh& ground) {
  const RawRay ray({point + Vec3{0, 0.3_fx, 0}, {0, -1, 0}, 1});
  const std::optional<Strike> strike = ground.cast(ray, 0);
  return to_corner(to_place(strike ? to_vector(ray.at(strike->distance)) : point));
}

/// None for one with no area.
std::optional<Navigation::Polygon> polygon_of(const MapDraft::Polygon& drafted,
                                              const Mesh& ground) {
  assert(drafted.corners.size() >= 3 && drafted.corners.size() <= Navigation::max_corners);
  Navigation::Polygon polygon;
  for (const Vec3 corner : drafted.corners) {
    polygon.corners[polygon.corner_count++] = on_ground(corner, ground);
  }
  if (!polygon.is_convex()) {
    std::reverse(polygon.corners.begin(), polygon.corners.begin() + polygon.corner_count);
  }
  if (!polygon.is_convex()) {
    return std::nullopt;
  }
  for (const Vec3 sample : drafted.samples) {
    if (const Point at = to_place(sample); polygon.covers(at)) {
      polygon.sag =
          std::max(polygon.sag, narrow(size_of(at[y_axis] - polygon.nearest(at)[y_axis])));
    }
  }
  return polygon;
}

void write_navigation(const MapDraft& draft, const Mesh& ground, MapWriter& out) {
  check_count(draft.polygons.size(), max_map_polygons, "walkable polygons");
  std::vector<Navigation::Polygon> polygons;
  for (const MapDraft::Polygon& drafted : draft.polygons) {
    if (const std::optional<Navigation::Polygon> polygon = polygon_of(drafted, ground)) {
      polygons.push_back(*polygon);
    }
  }
  std::vector<Bounds> bounds;
  const BoxTree::Outline outline = order_by_tree(polygons, bounds);
  const auto doors = find_doors(polygons, 2 * draft.step_height.raw());
  out.number(polygons.size());
  for (std::size_t index = 0; index < polygons.size(); ++index) {
    out.number(polygons[index].corner_count);
    std::ranges::for_each(polygons[index].outline(), [&](const Corner& at) { out.corner(at); });
    out.number(static_cast<std::uint64_t>(polygons[index].sag));
    out.number(doors[index].size());
    for (const Navigation::Door& door : doors[index]) {
      out.corner(door.right);
      out.corner(door.left);
      out.difference(std::int64_t{door.to} - static_cast<std::int64_t>(index));
    }
  }
  out.sized(std::as_bytes(std::span(outline)));
}

}  // namespace
}  // namespace reprise::detail

std::shared_ptr<const reprise::Map> reprise::make_map(const MapDraft& draft) {
  using namespace detail;
  using namespace map_format;
  check_count(draft.surfaces.size(), max_map_surfaces, "materials");
  MapWriter surfaces;
  surfaces.number(draft.surfaces.size());
  for (const std::string& surface : draft.surfaces) {
    check_count(surface.size(), max_surface_bytes, "bytes in a material's name");
    surfaces.sized(std::as_bytes(std::span(surface)));
  }
  MapWriter triangles;
  MapWriter navigation;
  write_navigation(draft, write_triangles(draft, triangles), navigation);

  MapWriter out;
  out.append(std::as_bytes(std::span(magic)));
  out.bytes.resize(head_bytes);
  out.number(version);
  out.section(Section::surfaces, surfaces);
  out.section(Section::triangles, triangles);
  out.section(Section::navigation, navigation);
  check_count(out.bytes.size(), max_map_bytes, "bytes");
  const std::uint64_t hash = hash_bytes(std::span(out.bytes).subspan(head_bytes));
  std::memcpy(&out.bytes[magic.size()], &hash, sizeof hash);
  return Map::open(out.bytes, "that was just made");
}
