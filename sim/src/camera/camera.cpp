#include "reprise/camera/camera.hpp"

#include <algorithm>

#include "reprise/world.hpp"

namespace reprise {
namespace {

/// A shot, worked out as far as its pivot.
struct Framing {
  Shot shot;
  ActorId target;
  Vec3 pivot;
  Angle yaw;
  Angle pitch;
};

Shot live_shot(const World& world, ControllerId player) {
  std::optional<Shot> best;
  if (const auto* channel = world.find<CameraChannel>(player)) {
    for (const Shot& shot : channel->shots) {
      if (!best || shot.priority >= best->priority) {
        best = shot;
      }
    }
  }
  return best.value_or(first_person());
}

std::optional<Framing> frame(const World& world, ControllerId player) {
  const auto* controller = world.find<Controller>(player);
  if (controller == nullptr) {
    return std::nullopt;
  }
  const Shot shot = live_shot(world, player);
  Framing framing{shot, shot.target ? shot.target : controller->view_target, shot.pivot, shot.yaw,
                  shot.pitch};
  const auto* target = world.find<Transform>(framing.target);
  if (target == nullptr && (shot.follows || shot.steering == Steering::facing)) {
    return std::nullopt;
  }
  if (shot.steering == Steering::aim) {
    framing.yaw += world.get<Steer>(player).aim.yaw;
    framing.pitch += world.get<Steer>(player).aim.pitch;
  } else if (shot.steering == Steering::facing) {
    framing.yaw += target->yaw;
  }
  if (shot.follows) {
    framing.pivot = target->position + (right(framing.yaw) * shot.pivot.x) +
                    Vec3{0, shot.pivot.y, 0} - (forward(framing.yaw) * shot.pivot.z);
  }
  return framing;
}

View view_from(const World& world, const Framing& framing) {
  const Shot& shot = framing.shot;
  const Vec3 backward = -forward(framing.yaw, framing.pitch);
  Fixed distance = shot.distance;
  // From the pivot outward: a sweep from the camera or the feet would start in the floor.
  if (const std::optional<RayHit> hit =
          world.sweep({framing.pivot, backward, distance}, camera_radius,
                      {shot.blocked_by, {framing.target}})) {
    distance = min(distance, max(hit->distance, camera_nearest));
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
  const std::optional<Framing> framing = frame(world, player);
  return framing ? std::optional(view_from(world, *framing)) : std::nullopt;
}

View Director::update(const World& world, ControllerId player, Fixed seconds) {
  std::optional<Framing> framing = frame(world, player);
  if (!framing) {
    return shown_;
  }
  const Shot& shot = framing->shot;
  if (shot_ != shot || target_ != framing->target) {
    blend_left_ = shot_ ? shot.blend : 0;
    blend_from_ = shown_;
    shot_ = shot;
    target_ = framing->target;
    pivot_ = framing->pivot;
  }
  // Close to exponential decay, and stable however long the frame.
  pivot_ = shot.damping > 0 ? lerp(pivot_, framing->pivot, seconds / (seconds + shot.damping))
                            : framing->pivot;
  framing->pivot = pivot_;
  shown_ = view_from(world, *framing);
  blend_left_ = max(blend_left_ - seconds, 0);
  if (blend_left_ > 0) {
    shown_ = blend(blend_from_, shown_, 1 - (blend_left_ / shot.blend));
  }
  return shown_;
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
