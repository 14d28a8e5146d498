#pragma once

#include "collision/mesh.hpp"
#include "reprise/map.hpp"

namespace reprise::detail {

/// Where a character's centre may be: convex polygons, and the doors between them.
class Navigation {
 public:
  static constexpr std::size_t max_corners = 6;

  /// A stretch of a polygon's edge. `left` and `right` are as `turn_of` has them, going out.
  struct Door {
    Corner right{};
    Corner left{};
    std::uint32_t to = 0;
  };
  struct Polygon {
    std::array<Corner, max_corners> corners{};  ///< each turn is to the left
    std::uint32_t corner_count = 0;
    std::int32_t sag = 0;  ///< how far the ground may be from the height that the corners give
    std::uint32_t first_door = 0;
    std::uint32_t door_count = 0;

    std::span<const Corner> outline() const { return {corners.data(), corner_count}; }
    Point corner(std::size_t index) const { return widen(corners[index % corner_count]); }
    Bounds bounds() const { return bounds_of(outline()).grown(sag); }
    bool is_convex() const;
    bool covers(const Point& at) const;
    /// As seen from above, at the height that the corners give.
    Point nearest(const Point& at) const;
  };
  struct Spot {
    Point at{};
    std::uint32_t polygon = 0;
  };

  /// The polygons are in the order of the tree.
  Navigation(std::vector<Polygon> polygons, std::vector<Door> doors, BoxTree tree);

  /// `ground` gives the exact height.
  std::optional<Spot> locate(const Point& at, std::int64_t reach, const Mesh& ground) const;
  std::optional<Point> somewhere(Random& random) const;
  bool is_straight(const Spot& from, const Spot& to) const;
  Route route(const Spot& from, const Spot& to, std::uint32_t max_work) const;

  std::span<const Door> doors_of(std::uint32_t polygon) const {
    return std::span(doors_).subspan(polygons_[polygon].first_door, polygons_[polygon].door_count);
  }

 private:
  void find_islands();

  std::vector<Polygon> polygons_;
  std::vector<Door> doors_;
  BoxTree tree_;
  std::vector<std::uint32_t> islands_;  ///< by polygon: the first of those that it can reach
  /// The polygons of the lowest of the large islands, and the area up to and with each.
  std::vector<std::uint32_t> mainland_;
  std::vector<std::int64_t> mainland_areas_;
};

}  // namespace reprise::detail
