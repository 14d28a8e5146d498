#pragma once

#include <boost/container/static_vector.hpp>
#include <string>

#include "collision/mesh.hpp"
#include "reprise/geometry.hpp"

namespace reprise::detail {

/// Between an actor's own frame and the world.
class Placement {
 public:
  explicit Placement(const Transform& transform, Angle roll = {});

  Point to_world(Point own) const;
  Point to_own(const Point& world) const;

 private:
  struct Turn {
    Axis from;
    Axis towards;
    std::int64_t cosine = 0;
    std::int64_t sine = 0;

    void apply(Point& point, std::int64_t way) const;
  };

  Point origin_;
  std::array<Turn, 3> turns_;
};

/// A hull's facets, which are worked out again only as far as it has changed.
class PlacedHull {
 public:
  const Mesh& at(const Hull& hull, const Collider& collider, const Transform& transform);

 private:
  using Corners = boost::container::static_vector<Corner, 16>;

  Corners own_;
  bool is_box_ = false;
  Mesh::Faces faces_;
  Transform transform_;
  Angle roll_;
  Text<32> surface_;
  Mesh mesh_;
};

/// How far it can be from its actor, however it is turned.
Fixed reach_of(const Hull& hull, const Collider& collider);

/// Empty if there is none.
std::string hull_problem(const Hull& hull);

}  // namespace reprise::detail
