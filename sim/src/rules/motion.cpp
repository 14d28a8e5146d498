#include "rules/motion.hpp"

#include "reprise/world.hpp"

namespace reprise::detail {

Motion::Motion(const RulesContext& context)
    : entities_(context.entities),
      meshes_(context.space.meshes()),
      history_(context.history),
      contacts_(context.contacts),
      riders_(context.store, context.space, context.movement, context.world.tick_rate()),
      longest_move_(longest_move(context.world.tick_rate())),
      colliders_(context.store.rows<Collider>()),
      characters_(context.store.rows<Character>()) {}

void Motion::actor_moved(ActorId actor, const Posture& before, bool teleported) {
  const Collider* collider = colliders_.find(actor.value);
  // On the tick of its spawning it is still being put in its place.
  if (collider == nullptr || !entities_.is_active(actor)) {
    return;
  }
  const Posture now = meshes_.posture_of(actor);
  const Point way = to_place(now.transform.position) - to_place(before.transform.position);
  const bool has_turned = now.attitude() != before.attitude() && meshes_.is_hull(actor, *collider);
  if (way == Point{} && !has_turned) {
    return;
  }
  // A character has the mover for moving, so any more than a nudge puts it somewhere.
  const std::int64_t squared = inner(way, way);
  const std::int64_t width = 2 * raw_radius(collider->shape.radius);
  teleported |= characters_.has(actor.value) && squared > width * width;
  const bool is_motion = !teleported && squared <= longest_move_ * longest_move_;

  if ((!is_motion || has_turned) && history_.follows(actor)) {
    const bool jumps = teleported || (!is_motion && !history_.is_steady(actor, way));
    if (jumps || has_turned) {
      history_.note_alteration(actor, before, *collider, jumps);
    }
  }
  if (!teleported) {
    contacts_.report_crossed(actor, way, is_motion);
  }
  if (is_motion) {
    riders_.follow(actor, before);
  }
}

void Motion::collider_changed(ActorId actor, const Collider& before) {
  const Collider& now = colliders_.at(actor.value);
  if (history_.follows(actor) && entities_.is_active(actor) &&
      (now.shape != before.shape || now.offset != before.offset || now.channel != before.channel)) {
    history_.note_alteration(actor, meshes_.posture_of(actor), before, false);
  }
}

}  // namespace reprise::detail
