#pragma once

#include "session/follower.hpp"
#include "session/interpolator.hpp"

namespace reprise {

/// Puts a client's scene together: what is predicted, and the rest between two states.
class Picture {
 public:
  Picture(int tick_rate, int snapshot_interval) : interpolator(tick_rate, snapshot_interval) {}

  /// Makes room now, so that drawing allocates nothing.
  void make_room(const Follower& follower);
  /// `progress` is through the last predicted tick. It gives the tick that others are drawn at.
  double draw(const Follower& follower, bool predicted, double progress, Instant now);
  /// A character faces where its player looks, which is known sooner than any tick shows it.
  void face(ActorId character, ControlRotation aim);
  std::span<const Pose> poses() const { return poses_; }

  Interpolator interpolator;

 private:
  std::vector<Pose> poses_;
};

}  // namespace reprise
