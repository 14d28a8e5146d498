#include "session/interpolator.hpp"

#include <algorithm>
#include <utility>

#include "prediction/drawing.hpp"
#include "replica/replica_tables.hpp"

namespace reprise {
namespace {

constexpr std::size_t max_samples = 32;
constexpr std::size_t needs_kept = 60;
constexpr double margin_ticks = 0.5;
/// The view runs at most this much fast or slow, unless it is so far out that it jumps.
constexpr double max_drift = 0.1;
constexpr double jump_seconds = 0.5;

}  // namespace

void list_poses(const Replica& replica, std::vector<Pose>& poses) {
  poses.clear();
  replica.each<Transform>([&](EntityId actor, const Transform& transform) {
    poses.push_back({{actor}, transform, false, actor.value, ReplicaTables(replica).roll(actor)});
  });
}

std::size_t count_poses(const Replica& replica) {
  const ReplicaTables tables(replica);
  const std::optional<std::size_t> index = tables.table_index("Transform");
  return index ? tables.table(*index).keys.size() : 0;
}

void blend_poses(std::span<const Pose> before, double share, double seconds,
                 std::span<Pose> scene) {
  const Fixed part = to_fixed(share);
  auto earlier = before.begin();
  for (Pose& pose : scene) {
    while (earlier != before.end() && earlier->actor < pose.actor) {
      ++earlier;
    }
    if (earlier == before.end() || earlier->actor != pose.actor) {
      continue;
    }
    const Spot between =
        blend({earlier->transform, earlier->roll}, {pose.transform, pose.roll}, part, seconds);
    pose.transform = between.transform;
    pose.roll = between.roll;
  }
}

Interpolator::Interpolator(int tick_rate, int snapshot_interval)
    : tick_rate_(tick_rate), interval_(snapshot_interval) {}

void Interpolator::add(const Replica& replica, Instant now) {
  const auto tick = static_cast<double>(signed_tick(replica.tick()));
  if (!samples_.empty() && tick <= samples_.back().tick) {
    return;
  }
  const double had = needs_.empty() ? tick - interval_ : samples_.back().tick;
  needs_.push_back(in_ticks(now) - had + margin_ticks);
  if (needs_.size() > needs_kept) {
    needs_.pop_front();
  }
  std::vector<double> sorted(needs_.begin(), needs_.end());
  std::ranges::sort(sorted);
  usual_need_ = sorted[sorted.size() / 2];
  safe_need_ = sorted[sorted.size() * 19 / 20];

  Sample sample;
  if (samples_.size() == max_samples || (samples_.size() > 2 && shown() > samples_[2].tick)) {
    sample = std::move(samples_.front());
    samples_.pop_front();
  }
  sample.tick = tick;
  list_poses(replica, sample.poses);
  samples_.push_back(std::move(sample));
}

void Interpolator::restart() {
  needs_.clear();
  delay_.reset();
}

void Interpolator::advance(Instant now, std::optional<double> oldest) {
  const double passed = in_ticks(now) - std::exchange(clock_, in_ticks(now));
  if (needs_.empty()) {
    return;
  }
  const double wanted = oldest ? std::clamp(clock_ - *oldest, usual_need_, safe_need_) : safe_need_;
  if (!delay_ || std::abs(wanted - *delay_) > jump_seconds * tick_rate_) {
    delay_ = wanted;
  }
  const double drift = std::max(passed, 0.0) * max_drift;
  *delay_ += std::clamp(wanted - *delay_, -drift, drift);
}

std::optional<double> Interpolator::shown() const {
  if (samples_.empty()) {
    return std::nullopt;
  }
  const double newest = samples_.back().tick;
  return delay_ ? std::clamp(clock_ - *delay_, samples_.front().tick, newest + (2 * interval_))
                : newest;
}

void Interpolator::draw(std::vector<Pose>& scene) const {
  const double tick = shown().value();
  const auto after = std::find_if(samples_.begin(), samples_.end() - 1,
                                  [&](const Sample& sample) { return sample.tick >= tick; });
  scene = after->poses;
  if (after == samples_.begin()) {
    return;
  }
  const Sample& before = *(after - 1);
  const double span = after->tick - before.tick;
  blend_poses(before.poses, (tick - before.tick) / span, span / tick_rate_, scene);
}

double Interpolator::in_ticks(Instant time) const {
  return std::chrono::duration<double>(time).count() * tick_rate_;
}

}  // namespace reprise
