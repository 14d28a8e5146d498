#include "parts/riders.hpp"

#include <utility>

#include "parts/history.hpp"

namespace reprise::detail {
namespace {

/// Holds all that a collider has passed through on its way from `before`.
Bounds swept_bounds(const BroadPhase::Proxy& proxy, const Posture& before, const Posture& now) {
  const Bounds& bounds = proxy.solid.bounds;
  const Point position = to_place(now.transform.position);
  std::int64_t arc = 0;
  if (proxy.is_hull) {
    const std::int64_t arm = 2 * std::max(std::ranges::max(widen(bounds.high) - position),
                                          std::ranges::max(position - widen(bounds.low)));
    const Orientation turn =
        Orientation::of(now.attitude()) * Orientation::of(before.attitude()).inverse();
    arc = (arm * std::min(length_of(turn.axis), unit / 2)) >> (unit_bits - 1);
  }
  const Point back = to_place(before.transform.position) - position;
  return bounds.joined(Bounds::around(widen(bounds.low) + back, widen(bounds.high) + back, 0))
      .grown(arc + (4 * height_slack));
}

/// How far something that turns has moved at one place.
Point drag_at(Vec3 place, const Posture& before, const Posture& now) {
  const Placement was = before.placement();
  const Point own = was.to_own(to_place(place));
  return now.placement().to_world(own) - was.to_world(own);
}

}  // namespace

Riders::Riders(Store& store, Space& space, const Movement& movement, int tick_rate)
    : space_(space),
      movement_(movement),
      longest_move_(longest_move(tick_rate)),
      tunings_(store.rows<CharacterTuning>()),
      characters_(store.rows<Character>()),
      transforms_(store.rows<Transform>()) {}

void Riders::follow(ActorId scenery, const Posture& before) {
  const BroadPhase::Proxy* found = characters_.size() == 0 ? nullptr : space_.proxy(scenery);
  if (found == nullptr || !Nearby(space_, characters_, *found).is_scenery(found->solid)) {
    return;
  }
  const BroadPhase::Proxy proxy = *found;
  const Posture now = space_.meshes().posture_of(scenery);
  boost::container::small_vector<ActorId, 16> near;
  space_.broad_phase().query(swept_bounds(proxy, before, now), channel::all,
                             [&](const BroadPhase::Proxy& other) {
                               const std::uint32_t key = other.solid.actor.value;
                               if (response(proxy, other) == Response::block &&
                                   characters_.has(key) && tunings_.has(key)) {
                                 near.push_back(other.solid.actor);
                               }
                             });
  // Each is moved through the others, so their order does not matter.
  for (const ActorId rider : near) {
    const Point drag = proxy.is_hull
                           ? drag_at(transforms_.at(rider.value).position, before, now)
                           : to_place(now.transform.position) - to_place(before.transform.position);
    if (drag != Point{} && size_of(std::ranges::max(drag, {}, size_of)) <= longest_move_) {
      move(rider, proxy, drag);
    }
  }
}

Point Riders::effect_on(const Nearby& nearby, const BroadPhase::Proxy& scenery,
                        const Figure& figure, ActorId rider, const Point& drag) {
  // As the scenery sees it, the character has come from where it would have been carried to.
  const Point feet = to_place(transforms_.at(rider.value).position);
  const Point carried = in_world(feet + drag);
  Character ghost;
  Walk back(figure, carried, feet - carried, ghost);
  obstacles_.clear();
  nearby.add(scenery, back.facet_reach(), obstacles_);

  constexpr std::int64_t near = 4 * height_slack;
  const std::int64_t height = carried[y_axis];
  const auto carrier = carriers_.find(rider);
  if (characters_.at(rider.value).grounded &&
      (carrier == carriers_.end() || carrier->second == scenery.solid.actor) &&
      obstacles_.floor_at(figure, carried, {height, height - near, 0, near}) >= height - near) {
    return drag;
  }
  if (!back.take(obstacles_)) {
    return {};
  }
  if (ghost.grounded && back.feet()[y_axis] > feet[y_axis]) {
    Character& character = characters_.edit(rider.value);
    character.grounded = true;
    character.velocity.y = 0;
  }
  return back.feet() - feet;
}

void Riders::move(ActorId rider, const BroadPhase::Proxy& scenery, const Point& drag) {
  const Nearby nearby(space_, characters_, *space_.proxy(rider));
  const Figure figure = movement_.figure_of(rider, tunings_.at(rider.value));
  const Point travel = effect_on(nearby, scenery, figure, rider, drag);
  if (travel == Point{}) {
    return;
  }
  Character ghost;
  Walk walk(figure, to_place(transforms_.at(rider.value).position), travel, ghost);
  nearby.gather_if(
      walk.reach(), walk.facet_reach(), obstacles_, [&](const BroadPhase::Proxy& other) {
        return other.solid.actor != scenery.solid.actor && nearby.is_scenery(other.solid);
      });
  walk.take(obstacles_);
  if (std::exchange(transforms_.edit(rider.value).position, to_vector(walk.feet())) !=
      to_vector(walk.feet())) {
    carriers_.emplace(rider, scenery.solid.actor);
  }
  space_.place(rider);
}

}  // namespace reprise::detail
