#include "session/scene_camera.hpp"

#include <algorithm>

#include "camera/stage.hpp"

namespace reprise {
namespace {

class SceneStage final : public detail::Stage {
 public:
  explicit SceneStage(const PlayerScene& scene) : scene_(&scene) {}

  std::optional<Viewer> viewer() const override {
    const Replica& replica = scene_->replica;
    const std::optional<Controller> controller = replica.find<Controller>(scene_->player);
    if (!controller) {
      return std::nullopt;
    }
    return Viewer{replica.find<CameraChannel>(scene_->player).value_or(CameraChannel{}),
                  controller->view_target, scene_->aim};
  }

  std::optional<Transform> place_of(ActorId actor) const override {
    return place_in(scene_->poses, actor);
  }

  std::optional<Fixed> clearance(const Ray& ray, Fixed radius, Channels channels,
                                 ActorId ignored) const override {
    std::optional<Fixed> nearest;
    if (channels == channel::none) {
      return nearest;
    }
    for (const Pose& pose : scene_->poses) {
      if (pose.actor == ignored) {
        continue;
      }
      if (const std::optional<RayHit> hit =
              scene_->replica.cast(ray, radius, pose.actor, pose.transform, channels)) {
        nearest = min(hit->distance, nearest.value_or(hit->distance));
      }
    }
    return nearest;
  }

 private:
  const PlayerScene* scene_;
};

}  // namespace

std::optional<Transform> place_in(std::span<const Pose> poses, ActorId actor) {
  const auto pose = std::ranges::lower_bound(poses, actor, {}, &Pose::actor);
  return pose != poses.end() && pose->actor == actor ? std::optional(pose->transform)
                                                     : std::nullopt;
}

SceneView follow_scene(Director& director, const PlayerScene& scene, double seconds) {
  constexpr Fixed longest_frame = 3600;
  const View view = SceneStage(scene).follow(director, clamp(to_fixed(seconds), 0, longest_frame));
  return {view, SceneStage::shot_of(director), SceneStage::target_of(director)};
}

}  // namespace reprise
