#include "parts/nearby.hpp"

namespace reprise::detail {

void Nearby::add_map(const Bounds& facet_bounds, Obstacles& found) const {
  const Mesh* map = space_.meshes().map_mesh();
  if (map != nullptr && response(own_, Meshes::map_collider) == Response::block) {
    found.add(*map, facet_bounds, space_.meshes().map_actor());
  }
}

bool Nearby::is_scenery(const Solid& solid) const {
  // Or a bullet would throw aside whoever it hit.
  constexpr std::int64_t largest_trifle = Fixed::raw_one / 2;
  return !characters_.has(solid.actor.value) &&
         std::ranges::max(widen(solid.bounds.high) - widen(solid.bounds.low)) > largest_trifle;
}

[[gnu::noinline]] bool Nearby::is_in_hull(const Point& at) const {
  return std::ranges::any_of(
      blockers_in(Bounds::around(at, at, 0)), [&](const BroadPhase::Proxy* other) {
        return other->is_hull && space_.meshes().hull_of(other->solid.actor).contains(at);
      });
}

[[gnu::noinline]] boost::container::small_vector<const BroadPhase::Proxy*, 16> Nearby::blockers_in(
    const Bounds& bounds) const {
  boost::container::small_vector<const BroadPhase::Proxy*, 16> found;
  space_.broad_phase().query(bounds, channel::all, [&](const BroadPhase::Proxy& other) {
    if (other.solid.actor != own_.solid.actor && is_blocked_by(other)) {
      found.push_back(&other);
    }
  });
  std::ranges::sort(found, {},
                    [](const BroadPhase::Proxy* other) { return other->solid.actor.value; });
  return found;
}

[[gnu::noinline, gnu::flatten]] Point Nearby::finish_in_full(Walk walk, Obstacles& found,
                                                             const MoveIntent& intent) const {
  if (walk.take(found) && !(found.has_hulls() && is_in_hull(walk.waist()))) {
    return walk.feet();
  }
  const Vec3 wanted = intent.world_direction();
  return walk.free_from(*this, found, to_point(wanted == Vec3{} ? forward(intent.yaw) : wanted));
}

}  // namespace reprise::detail
