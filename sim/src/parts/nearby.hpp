#pragma once

#include "collision/walk.hpp"
#include "parts/space.hpp"

namespace reprise::detail {

/// All that blocks one character.
class Nearby final : public Surroundings {
 public:
  Nearby(const Space& space, const Rows<Character>& characters, const BroadPhase::Proxy& own)
      : space_(space), characters_(characters), own_(own) {}

  bool is_blocked_by(const BroadPhase::Proxy& other) const {
    return response(own_, other) == Response::block;
  }
  void add(const BroadPhase::Proxy& other, const Bounds& facet_bounds, Obstacles& found) const {
    if (other.is_hull) [[unlikely]] {
      found.add(space_.meshes().hull_of(other.solid.actor), facet_bounds, other.solid.actor);
    } else {
      found.solids.push_back(other.solid);
    }
  }
  void add(const BroadPhase::Proxy& other, const Walk& walk, Obstacles& found) const {
    add(other, other.is_hull ? walk.facet_reach() : nowhere, found);
  }
  void add_map(const Bounds& facet_bounds, Obstacles& found) const;
  /// As `gather`, of those that `wanted(proxy)`.
  template <class Wanted>
  void gather_if(const Bounds& bounds, const Bounds& facet_bounds, Obstacles& found,
                 Wanted wanted) const {
    found.clear();
    for (const BroadPhase::Proxy* other : blockers_in(bounds)) {
      if (wanted(*other)) {
        add(*other, facet_bounds, found);
      }
    }
    add_map(facet_bounds, found);
  }

  void gather(const Bounds& bounds, const Bounds& facet_bounds, Obstacles& found) const override {
    gather_if(bounds, facet_bounds, found, [](const BroadPhase::Proxy& /*other*/) { return true; });
  }
  bool is_scenery(const Solid& solid) const override;
  bool is_in_hull(const Point& at) const override;

  /// Moves it through a tick. `found` is what lies in the walk's reach, and is then scratch space.
  Point finish(Walk& walk, Obstacles& found, const MoveIntent& intent) const {
    return walk.take_if_clear(found) ? walk.feet() : finish_in_full(walk, found, intent);
  }

 private:
  /// In spawn order.
  boost::container::small_vector<const BroadPhase::Proxy*, 16> blockers_in(
      const Bounds& bounds) const;
  Point finish_in_full(Walk walk, Obstacles& found, const MoveIntent& intent) const;

  const Space& space_;
  const Rows<Character>& characters_;
  const BroadPhase::Proxy& own_;
};

}  // namespace reprise::detail
