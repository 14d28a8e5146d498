#pragma once

#include <algorithm>
#include <optional>

#include "hosting/context.hpp"

namespace reprise::hosting {

/// Tells when a match takes more than its share of a thread.
///
/// It judges by processor time and by sleeps, so that a stalled machine is not held against the
/// match. Reading those costs a system call, so it is read only once the wall clock has given
/// cause.
class LoadMeter {
 public:
  LoadMeter(const Context& context, int tick_rate)
      : context_(context),
        share_of_tick_(Instant(std::chrono::seconds(1)) / tick_rate *
                       static_cast<int>(context.config.limits.match_load_percent) / 100) {}

  void start() {
    before_ = suspect_ ? std::optional(context_.environment.thread_usage()) : std::nullopt;
  }
  /// So many ticks have been played since `start`, in this much time by the wall clock.
  void stop(int ticks, Instant elapsed) {
    const Instant share = ticks * share_of_tick_;
    if (before_) {
      const ThreadUsage after = context_.environment.thread_usage();
      Instant used = after.cpu_time - before_->cpu_time;
      // Being stopped counts as a sleep too, so no one sleep is enough.
      if (after.sleeps != before_->sleeps) {
        used = std::min<Instant>(elapsed, used + (tolerance / 4));
      }
      excess_ = std::max(excess_ + used - share, Instant::zero());
    }
    suspect_ = elapsed > share || excess_ > Instant::zero();
  }
  /// While it harms nobody, it never comes near its end.
  void forgive() { excess_ = std::min<Instant>(excess_, tolerance / 2); }
  bool heavy() const { return excess_ >= tolerance / 2; }
  bool overloaded() const { return excess_ > tolerance; }

 private:
  static constexpr std::chrono::milliseconds tolerance{500};

  const Context& context_;
  Instant share_of_tick_;
  Instant excess_{};
  std::optional<ThreadUsage> before_;
  bool suspect_ = false;
};

}  // namespace reprise::hosting
