#pragma once

#include <algorithm>
#include <cstdint>

#include "transport/connection.hpp"

namespace reprise::hosting {

/// When ticks are due. They lie on a grid that is fixed to the clock, so late wake-ups never add
/// up, and all matches of one rate share each wake-up.
class TickClock {
 public:
  TickClock(int rate, Instant now) : rate_(rate) { restart(now); }

  void restart(Instant now) { next_ = slot_at(now) + 1; }
  /// Of the next tick, or of one so many after it.
  Instant due(std::int64_t later = 0) const {
    const std::int64_t slot = next_ + later;
    return Instant((slot / rate_ * second) + (((slot % rate_ * second) + rate_ - 1) / rate_));
  }
  void advance() { ++next_; }
  /// Puts the ticks off, by less than `period`, until the next falls on this phase of the grid.
  void align(std::int64_t phase, std::int64_t period) {
    next_ += (((phase - next_) % period) + period) % period;
  }

  /// Gives up the time that is more than a quarter of a second overdue, so that a stall ends in a
  /// short burst. Returns how many ticks' worth that was.
  std::int64_t skip_backlog(Instant now) {
    const std::int64_t longest_burst = std::max<std::int64_t>(rate_ / 4, 2);
    const std::int64_t skipped =
        std::max<std::int64_t>(slot_at(now) + 1 - next_ - longest_burst, 0);
    next_ += skipped;
    return skipped;
  }

 private:
  static constexpr std::int64_t second = 1'000'000'000;

  /// Whole seconds are set apart, or the product would overflow after a year's uptime.
  std::int64_t slot_at(Instant time) const {
    return (time.count() / second * rate_) + (time.count() % second * rate_ / second);
  }

  std::int64_t rate_;
  std::int64_t next_ = 0;
};

}  // namespace reprise::hosting
