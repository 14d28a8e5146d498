#pragma once

#include "parts/history.hpp"
#include "parts/space.hpp"
#include "reprise/world.hpp"

namespace reprise::detail {

/// Overlaps, ray casts and sweeps, as `World` documents them.
class Queries {
 public:
  Queries(const Space& space, const History& history) : space_(space), history_(history) {}

  Found<ActorId> overlap(Vec3 centre, const Shape& shape, const Filter& filter) const;
  Found<RayHit> raycast_all(const Ray& ray, const Filter& filter) const;
  std::optional<RayHit> sweep(const Ray& ray, Fixed radius, const Filter& filter) const;

 private:
  const Space& space_;
  const History& history_;
};

}  // namespace reprise::detail
