#pragma once

#include <string>

#include "reprise/map.hpp"

namespace reprise {

/// What a map is made from. All of it lies within the world.
struct MapDraft {
  struct Triangle {
    std::array<Vec3, 3> corners;
    std::uint32_t surface = 0;
  };
  /// A convex piece of walkable ground, with 3 to 6 corners in either order.
  struct Polygon {
    std::vector<Vec3> corners;
    std::vector<Vec3> samples{};  ///< of the ground within it, where that is not flat
  };

  std::vector<std::string> surfaces{""};
  std::vector<Triangle> triangles;
  /// Two are joined where they share an edge, or a stretch of one along X or Z.
  std::vector<Polygon> polygons;
  Fixed step_height = 0.4_fx;
};

/// The same bytes on every platform. It drops triangles with no area, and rejects a draft with no
/// others, or one past a limit.
std::shared_ptr<const Map> make_map(const MapDraft& draft);

}  // namespace reprise
