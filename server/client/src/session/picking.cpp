#include "reprise/picking.hpp"

#include <algorithm>

#include "prediction/drawing.hpp"
#include "reprise/gameplay/behaviours.hpp"
#include "session/lens.hpp"

namespace reprise {
namespace {

struct Pickable {
  Body body;
  bool selectable = false;
  bool is_bare = false;  ///< it has no shape but `body`
};

/// An actor's shape where it is drawn. None if the pointer passes through it.
std::optional<Pickable> pickable(const Pose& pose, const Replica& replica,
                                 const PickOptions& options) {
  // The scene is a little older than the replica, which may have lost the actor.
  const std::optional<Entity> entity = replica.find<Entity>(pose.actor);
  if (!entity || replica.find<Appearance>(pose.actor).value_or(Appearance{}).hidden ||
      std::ranges::count(options.ignore, pose.actor) != 0) {
    return std::nullopt;
  }
  if (pose.actor == replica.map_actor()) {
    return Pickable{};
  }
  const bool selectable = options.selectable ? options.selectable(pose.actor)
                                             : entity->type != Name(Box::name) &&
                                                   entity->type != Name(SpawnPoint::name);
  const Vec3 position = pose.transform.position;
  if (const std::optional<Collider> collider = replica.find<Collider>(pose.actor)) {
    if ((collider->channel & options.channels) != 0) {
      return Pickable{{pose.actor, position + collider->offset, collider->shape}, selectable};
    }
  } else if (selectable && options.bare_radius > 0) {
    return Pickable{{pose.actor, position, Shape::sphere(options.bare_radius)}, true, true};
  }
  return std::nullopt;
}

std::optional<Pointing> point_on_plane(const Ray& ray, Fixed height) {
  if (ray.direction.y == 0) {
    return std::nullopt;
  }
  const double along = (height - ray.origin.y).to_double() / ray.direction.y.to_double();
  if (along < 0 || along > ray.length.to_double()) {
    return std::nullopt;
  }
  const Vec3 point = ray.origin + (ray.direction * to_fixed(along));
  return Pointing{{point.x, height, point.z}, {}};
}

}  // namespace

std::optional<Pointing> pick(const ScreenView& screen, ScreenPoint at, std::span<const Pose> scene,
                             const Replica& replica, const PickOptions& options) {
  const Lens lens(screen);
  if (!lens.shows(at)) {
    return std::nullopt;
  }
  const Ray ray = lens.ray_through(at, options.reach);
  std::optional<Pointing> found;
  Fixed nearest;
  for (const Pose& pose : scene) {
    const std::optional<Pickable> actor = pickable(pose, replica, options);
    if (!actor) {
      continue;
    }
    const std::optional<RayHit> hit =
        actor->is_bare
            ? cast(ray, 0, actor->body)
            : replica.cast(ray, 0, pose.actor, pose.transform, options.channels, pose.roll);
    // A first-person camera is inside its own pawn, which is a hit at no distance.
    if (hit && hit->distance > 0 && (!found || hit->distance < nearest)) {
      nearest = hit->distance;
      found = Pointing{hit->point, actor->selectable ? pose.actor : ActorId{}};
    }
  }
  return found || !options.ground ? found : point_on_plane(ray, *options.ground);
}

std::vector<ActorId> pick_within(const ScreenView& screen, ScreenPoint corner, ScreenPoint opposite,
                                 std::span<const Pose> scene, const Replica& replica,
                                 const PickOptions& options) {
  const Lens lens(screen);
  const auto between = [](double at, double a, double b) {
    return (a <= at && at <= b) || (b <= at && at <= a);
  };
  std::vector<ActorId> found;
  for (const Pose& pose : scene) {
    const std::optional<Pickable> actor = pickable(pose, replica, options);
    if (!actor || !actor->selectable ||
        metres(actor->body.centre - screen.view.position) > options.reach.to_double()) {
      continue;
    }
    const std::optional<ScreenPoint> at = lens.project(actor->body.centre);
    if (at && lens.shows(*at) && between(at->x, corner.x, opposite.x) &&
        between(at->y, corner.y, opposite.y)) {
      found.push_back(pose.actor);
    }
  }
  return found;
}

std::optional<ScreenPoint> to_screen(const ScreenView& screen, Vec3 point) {
  return Lens(screen).project(point);
}

}  // namespace reprise
