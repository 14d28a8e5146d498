#pragma once

#include <algorithm>
#include <optional>

#include "hosting/context.hpp"

namespace reprise::hosting {

/// Tells when a match takes more than its share of a thread.
///
/// It judges by processor time, so that a stalled machine is not held against the match. Reading
/// that costs a system call, so it is read only once the wall clock has given cause.
class LoadMeter {
 public:
  LoadMeter(const Context& context, int tick_rate)
      : context_(context),
        share_of_tick_(Instant(std::chrono::seconds(1)) / tick_rate *
                       static_cast<int>(context.config.limits.match_load_percent) / 100) {}

  void start() {
    cpu_before_ = suspect_ ? std::optional(context_.environment.cpu_time()) : std::nullopt;
  }
  /// So many ticks have been played since `start`, in this much time by the wall clock.
  void stop(int ticks, Instant elapsed) {
    const Instant share = ticks * share_of_tick_;
    if (cpu_before_) {
      const Instant used = context_.environment.cpu_time() - *cpu_before_;
      excess_ = std::max(excess_ + used - share, Instant::zero());
    }
    suspect_ = elapsed > share || excess_ > Instant::zero();
  }
  void forgive() { excess_ = {}; }
  bool overloaded() const { return excess_ > tolerance; }

 private:
  static constexpr std::chrono::milliseconds tolerance{500};

  const Context& context_;
  Instant share_of_tick_;
  Instant excess_{};
  std::optional<Instant> cpu_before_;
  bool suspect_ = false;
};

}  // namespace reprise::hosting
