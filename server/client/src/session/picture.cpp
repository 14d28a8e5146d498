#include "session/picture.hpp"

#include <algorithm>
#include <bit>

#include "prediction/drawing.hpp"

namespace reprise {

void Picture::make_room(const Follower& follower) {
  const std::optional<Follower::Prediction> prediction = follower.prediction();
  poses_.reserve(
      std::bit_ceil(count_poses(follower.replica()) + (prediction ? prediction->scene.size() : 0)));
}

double Picture::draw(const Follower& follower, bool predicted, double progress, Instant now) {
  const auto prediction = predicted ? follower.prediction() : std::nullopt;
  const std::optional<double> shown = predicted ? interpolator.shown() : std::nullopt;
  if (prediction && prediction->whole) {
    poses_.clear();
  } else if (shown) {
    interpolator.draw(poses_);
  } else {
    list_poses(follower.replica(), poses_);
  }

  if (prediction) {
    const SteadyScene& scene = prediction->scene;
    const Fixed share = to_fixed(progress);
    const Fixed unfaded = scene.unfaded(now);
    auto place = poses_.begin();
    for (std::size_t at = 0; at < scene.size(); ++at, ++place) {
      const Pose pose = scene.pose(at, share, unfaded);
      place = std::ranges::lower_bound(place, poses_.end(), pose.actor, {}, &Pose::actor);
      if (place != poses_.end() && place->actor == pose.actor) {
        *place = pose;
      } else {
        place = poses_.insert(place, pose);
      }
    }
  }
  return shown.value_or(static_cast<double>(signed_tick(follower.replica().tick())));
}

void Picture::face(ActorId character, ControlRotation aim) {
  const auto pose = std::ranges::lower_bound(poses_, character, {}, &Pose::actor);
  if (pose != poses_.end() && pose->actor == character) {
    pose->transform.yaw = aim.yaw;
    pose->transform.pitch = aim.pitch;
  }
}

}  // namespace reprise
