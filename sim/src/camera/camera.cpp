#include "reprise/camera/camera.hpp"

#include <algorithm>

#include "camera/stage.hpp"
#include "reprise/world.hpp"

namespace reprise {
namespace {

// A blocked camera is pulled in by a sphere swept out from the pivot, but only so far.
constexpr Fixed camera_radius = 0.2_fx;
constexpr Fixed camera_nearest = 0.5_fx;

class WorldStage final : public detail::Stage {
 public:
  WorldStage(const World& world, ControllerId player) : world_(&world), player_(player) {}

  std::optional<Viewer> viewer() const override {
    const auto* controller = world_->find<Controller>(player_);
    if (controller == nullptr) {
      return std::nullopt;
    }
    const auto* shots = world_->find<CameraChannel>(player_);
    return Viewer{shots == nullptr ? CameraChannel{} : *shots, controller->view_target,
                  world_->get<Steer>(player_).aim};
  }
  std::optional<Transform> place_of(ActorId actor) const override {
    const auto* place = world_->find<Transform>(actor);
    return place == nullptr ? std::nullopt : std::optional(*place);
  }
  std::optional<Fixed> clearance(const Ray& ray, Fixed radius, Channels channels,
                                 ActorId ignored) const override {
    const std::optional<RayHit> hit = world_->sweep(ray, radius, {channels, {ignored}});
    return hit ? std::optional(hit->distance) : std::nullopt;
  }

 private:
  const World* world_;
  ControllerId player_;
};

/// A shot, worked out as far as its pivot.
struct Framing {
  Shot shot;
  ActorId target;
  Vec3 pivot;
  Angle yaw;
  Angle pitch;
};

Shot live_shot(const CameraChannel& channel) {
  std::optional<Shot> best;
  for (const Shot& shot : channel.shots) {
    if (!best || shot.priority >= best->priority) {
      best = shot;
    }
  }
  return best.value_or(first_person());
}

std::optional<Framing> frame(const detail::Stage& stage) {
  const std::optional<detail::Stage::Viewer> viewer = stage.viewer();
  if (!viewer) {
    return std::nullopt;
  }
  const Shot shot = live_shot(viewer->channel);
  Framing framing{shot, shot.target ? shot.target : viewer->target, shot.pivot, shot.yaw,
                  shot.pitch};
  const std::optional<Transform> target = stage.place_of(framing.target);
  if (!target && (shot.follows || shot.steering == Steering::facing)) {
    return std::nullopt;
  }
  if (shot.steering == Steering::aim) {
    framing.yaw += viewer->aim.yaw;
    framing.pitch += viewer->aim.pitch;
  } else if (shot.steering == Steering::facing) {
    framing.yaw += target->yaw;
  }
  if (shot.follows) {
    framing.pivot = target->position + (right(framing.yaw) * shot.pivot.x) +
                    Vec3{0, shot.pivot.y, 0} - (forward(framing.yaw) * shot.pivot.z);
  }
  return framing;
}

View view_from(const detail::Stage& stage, const Framing& framing) {
  const Shot& shot = framing.shot;
  const Vec3 backward = -forward(framing.yaw, framing.pitch);
  Fixed distance = shot.distance;
  // From the pivot outward: a sweep from the camera or the feet would start in the floor.
  if (const std::optional<Fixed> clear = stage.clearance(
          {framing.pivot, backward, distance}, camera_radius, shot.blocked_by, framing.target)) {
    distance = min(distance, max(*clear, camera_nearest));
  }
  return {framing.pivot + (backward * distance), framing.yaw, framing.pitch, shot.field_of_view};
}

View blend(const View& from, const View& to, Fixed part) {
  const Fixed eased = part * part * (3 - (2 * part));
  const auto turn = [&](Angle View::* angle) {
    return from.*angle + ((to.*angle - from.*angle) * eased);
  };
  return {lerp(from.position, to.position, eased), turn(&View::yaw), turn(&View::pitch),
          turn(&View::field_of_view)};
}

}  // namespace

std::optional<View> view_of(const World& world, ControllerId player) {
  const WorldStage stage(world, player);
  const std::optional<Framing> framing = frame(stage);
  return framing ? std::optional(view_from(stage, *framing)) : std::nullopt;
}

View Director::update(const World& world, ControllerId player, Fixed seconds) {
  return WorldStage(world, player).follow(*this, seconds);
}

View detail::Stage::follow(Director& director, Fixed seconds) const {
  std::optional<Framing> framing = frame(*this);
  if (!framing) {
    return director.shown_;
  }
  const Shot& shot = framing->shot;
  if (director.shot_ != shot || director.target_ != framing->target) {
    director.blend_left_ = director.shot_ ? shot.blend : 0;
    director.blend_from_ = director.shown_;
    director.shot_ = shot;
    director.target_ = framing->target;
    director.pivot_ = framing->pivot;
  }
  // Close to exponential decay, and stable however long the frame.
  director.pivot_ = shot.damping > 0
                        ? lerp(director.pivot_, framing->pivot, seconds / (seconds + shot.damping))
                        : framing->pivot;
  framing->pivot = director.pivot_;
  director.shown_ = view_from(*this, *framing);
  director.blend_left_ = max(director.blend_left_ - seconds, 0);
  if (director.blend_left_ > 0) {
    director.shown_ =
        blend(director.blend_from_, director.shown_, 1 - (director.blend_left_ / shot.blend));
  }
  return director.shown_;
}

SplitScreen::SplitScreen(std::span<const SeatId> seats) : order(seats.begin(), seats.end()) {
  std::sort(order.begin(), order.end());
  if (!order.empty()) {
    viewport(order.front());
  }
}

Viewport SplitScreen::viewport(SeatId seat) const {
  if (order.size() > 4) {
    fail("a screen splits among at most 4 seats, not " + std::to_string(order.size()));
  }
  const auto found = std::ranges::find(order, seat);
  if (found == order.end()) {
    fail("seat " + std::to_string(seat) + " is not on this screen");
  }
  constexpr Fixed half = 0.5_fx;
  const auto place = found - order.begin();
  if (order.size() == 1) {
    return {};
  }
  if (order.size() == 2) {
    return {0, half * place, 1, half};
  }
  return {half * (place % 2), half * (place / 2), half, half};
}

}  // namespace reprise
