#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "reprise/client.hpp"
#include "transport/connection.hpp"

namespace reprise {

/// Shows the match a little in the past, between two snapshots, however unevenly they come.
///
/// For each snapshot it notes how far behind the view had to be so as not to run out of data before
/// it came. The view keeps far enough behind for 19 in 20 of them, and extrapolates for the rest.
class Interpolator {
 public:
  Interpolator(int tick_rate, int snapshot_interval);

  void add(const Replica& replica, Instant now);
  /// Forgets when snapshots came, as after a pause.
  void restart();
  /// Moves the view on. Sooner than show a tick before `oldest`, it extrapolates more often.
  void advance(Instant now, std::optional<double> oldest);

  /// The tick in view, with its fraction. None until a snapshot has been added.
  std::optional<double> shown() const;
  /// In spawn order.
  void draw(std::vector<Pose>& scene) const;

 private:
  struct Sample {
    double tick = 0;
    std::vector<Pose> poses;
  };

  double in_ticks(Instant time) const;

  double tick_rate_;
  double interval_;
  std::deque<Sample> samples_;

  // These are the local time in ticks, less a tick of the match.
  std::deque<double> needs_;
  double usual_need_ = 0;
  double safe_need_ = 0;
  std::optional<double> delay_;

  double clock_ = 0;  ///< the local time of the last `advance`, in ticks
};

/// Every actor of a replica, just as it stands.
void list_poses(const Replica& replica, std::vector<Pose>& poses);
std::size_t count_poses(const Replica& replica);

/// Puts each pose of `scene` at `share` of the way from where it was `seconds` before. Both are in
/// spawn order.
void blend_poses(std::span<const Pose> before, double share, double seconds, std::span<Pose> scene);

}  // namespace reprise
