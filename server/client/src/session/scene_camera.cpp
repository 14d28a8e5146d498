#include "session/scene_camera.hpp"

#include <algorithm>

#include "camera/stage.hpp"

namespace reprise {
namespace {

class SceneStage final : public detail::Stage {
 public:
  explicit SceneStage(const SeatScene& scene) : scene_(&scene) {}

  std::optional<Viewer> viewer() const override {
    const Replica& replica = scene_->replica;
    const std::optional<PlayerView> player = replica.player(scene_->seat);
    if (!player) {
      return std::nullopt;
    }
    return Viewer{replica.find<CameraChannel>(player->controller).value_or(CameraChannel{}),
                  replica.find<Controller>(player->controller).value().view_target, scene_->aim};
  }

  std::optional<Transform> place_of(ActorId actor) const override {
    const auto pose = std::ranges::lower_bound(scene_->poses, actor, {}, &Pose::actor);
    return pose != scene_->poses.end() && pose->actor == actor ? std::optional(pose->transform)
                                                               : std::nullopt;
  }

  std::optional<Fixed> clearance(const Ray& ray, Fixed radius, Channels channels,
                                 ActorId ignored) const override {
    std::optional<Fixed> nearest;
    if (channels == channel::none) {
      return nearest;
    }
    for (const Pose& pose : scene_->poses) {
      const std::optional<Collider> collider = scene_->replica.find<Collider>(pose.actor);
      if (!collider || (collider->channel & channels) == 0 || pose.actor == ignored) {
        continue;
      }
      const Body body{pose.actor, pose.transform.position + collider->offset, collider->shape};
      if (const std::optional<RayHit> hit = cast(ray, radius, body)) {
        nearest = min(hit->distance, nearest.value_or(hit->distance));
      }
    }
    return nearest;
  }

 private:
  const SeatScene* scene_;
};

}  // namespace

View follow_scene(Director& director, const SeatScene& scene, Fixed seconds) {
  return SceneStage(scene).follow(director, seconds);
}

}  // namespace reprise
