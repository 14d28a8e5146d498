#include "maps/doors.hpp"

#include <map>
#include <tuple>

namespace reprise::detail {
namespace {

struct PolygonEdge {
  Point right;
  Point left;
  std::uint32_t polygon = 0;

  Point at(std::size_t axis, std::int64_t place) const {
    Point point =
        mix(right, left, share_of(size_of(place - right[axis]), size_of(left[axis] - right[axis])));
    point[axis] = place;
    return point;
  }
};

/// The stretch that `out` shares with an edge that runs the other way on the same line.
std::optional<Navigation::Door> shared_stretch(const PolygonEdge& out, const PolygonEdge& in,
                                               std::size_t axis, std::int64_t step) {
  const bool rises = out.right[axis] < out.left[axis];
  const std::int64_t low =
      std::max(std::min(out.right[axis], out.left[axis]), std::min(in.right[axis], in.left[axis]));
  const std::int64_t high =
      std::min(std::max(out.right[axis], out.left[axis]), std::max(in.right[axis], in.left[axis]));
  if (low >= high || rises == (in.right[axis] < in.left[axis])) {
    return std::nullopt;
  }
  const std::int64_t first = out.at(axis, low)[y_axis] - in.at(axis, low)[y_axis];
  const std::int64_t last = out.at(axis, high)[y_axis] - in.at(axis, high)[y_axis];
  if (std::min(first, last) > step || std::max(first, last) < -step) {
    return std::nullopt;
  }
  return Navigation::Door{to_corner(out.at(axis, rises ? low : high)),
                          to_corner(out.at(axis, rises ? high : low)), in.polygon};
}

}  // namespace

std::vector<std::vector<Navigation::Door>> find_doors(std::span<const Navigation::Polygon> polygons,
                                                      std::int64_t step) {
  std::map<std::pair<Point, Point>, std::uint32_t> owners;
  for (std::uint32_t index = 0; index < polygons.size(); ++index) {
    for (std::size_t edge = 0; edge < polygons[index].corner_count; ++edge) {
      owners[{polygons[index].corner(edge), polygons[index].corner(edge + 1)}] = index;
    }
  }

  std::vector<std::vector<Navigation::Door>> doors(polygons.size());
  // By the axis that they run along, and their place on the other.
  std::map<std::pair<std::size_t, std::int64_t>, std::vector<PolygonEdge>> lines;
  for (const auto& [ends, index] : owners) {
    const auto& [right, left] = ends;
    if (const auto twin = owners.find({left, right}); twin != owners.end()) {
      doors[index].push_back({to_corner(right), to_corner(left), twin->second});
    } else if (right[z_axis] == left[z_axis]) {
      lines[{x_axis, right[z_axis]}].push_back({right, left, index});
    } else if (right[x_axis] == left[x_axis]) {
      lines[{z_axis, right[x_axis]}].push_back({right, left, index});
    }
  }
  for (auto& [line, edges] : lines) {
    const std::size_t axis = line.first;
    const auto start = [&](const PolygonEdge& edge) {
      return std::min(edge.right[axis], edge.left[axis]);
    };
    std::ranges::sort(edges, {}, [&](const PolygonEdge& edge) {
      return std::tuple(start(edge), edge.right, edge.left);
    });
    for (auto a = edges.begin(); a != edges.end(); ++a) {
      const std::int64_t end = std::max(a->right[axis], a->left[axis]);
      for (auto b = a + 1; b != edges.end() && start(*b) < end; ++b) {
        if (const std::optional<Navigation::Door> door = shared_stretch(*a, *b, axis, step)) {
          doors[a->polygon].push_back(*door);
          doors[b->polygon].push_back({door->left, door->right, a->polygon});
        }
      }
    }
  }
  return doors;
}

}  // namespace reprise::detail
