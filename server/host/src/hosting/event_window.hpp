#pragma once

#include "hosting/config.hpp"
#include "replication/event_feed.hpp"

namespace reprise::hosting {

/// How many ticks behind with its events a client may be, and still be in its rights.
struct EventWindow {
  EventWindow(const Limits& limits, const StepMode& step, int tick_rate) {
    const auto ticks_in = [tick_rate](std::chrono::milliseconds time) {
      return static_cast<Tick>(
          std::min<std::int64_t>(time.count() * tick_rate / 1000, INT32_MAX / 2));
    };
    const Tick two_steps = step.enabled ? 2 * static_cast<Tick>(step.decide_every) : 0;
    while_connected = std::max(ticks_in(limits.timeout + event_heartbeat), two_steps);
    while_away = while_connected + ticks_in(limits.grace);
  }

  Tick while_connected = 0;  ///< its link may have died unnoticed
  Tick while_away = 0;
};

}  // namespace reprise::hosting
