#include "session/frame_clock.hpp"

#include <algorithm>

namespace reprise {
namespace {

constexpr int wanted_lead = 1;
/// One stall should not move the clock far. If frames stay late, it moves again.
constexpr int max_hurry_ticks = 4;
constexpr int max_catch_up_ticks = 8;
/// A slew changes the pace by one part in so many.
constexpr int slew_ratio = 8;
constexpr std::chrono::seconds calm_time{3};
/// With no loss to allow for, so long is enough to see the jitter.
constexpr std::chrono::milliseconds glance_time{500};

}  // namespace

FrameClock::FrameClock(int tick_rate, bool lossy)
    : tick_rate_(tick_rate), period_(Instant(std::chrono::seconds(1)) / tick_rate), lossy_(lossy) {}

void FrameClock::stop(Instant now) {
  due_ = Instant::max();
  unsure_since_ = now;
}

void FrameClock::hear_pong(Tick tick, Instant pinged_at, Instant now) {
  if (!unsure_since_ || pinged_at < *unsure_since_) {
    return;
  }
  unsure_since_.reset();
  next_ = tick + static_cast<Tick>(wanted_lead + (lossy_ ? 2 : 1));
  due_ = pinged_at;
  skip_to(now);
  slew_ = {};
  unsettle(now);
}

int FrameClock::hear_lead(int lead, Instant sealed_at, Instant now) {
  if (unsure_since_) {
    return 0;
  }
  if (!watching_since_) {
    if (slew_ == Instant::zero() && sealed_at > changed_at_) {
      watching_since_ = now;
      lowest_lead_ = tick_rate_;
    }
    return 0;
  }
  // So far out, the server has stalled or the route has changed.
  if (const int most = std::max(tick_rate_ / 3, 2 * max_hurry_ticks); lead > most || lead < -most) {
    unsure_since_ = now;
    return 0;
  }
  lowest_lead_ = std::min(lowest_lead_, lead);
  int jump = 0;
  if (lead < 0) {
    jump = std::min(wanted_lead - lead, max_hurry_ticks);
    due_ -= period_ * jump;
  } else if (lead < wanted_lead) {
    slew_ = -period_ / 2;
  } else if (now - *watching_since_ >= calm_time) {
    slew_ = std::max((period_ * (lowest_lead_ - wanted_lead)) - (period_ / 2), Instant::zero());
  } else if (const int surplus = lowest_lead_ - wanted_lead - 1;
             !lossy_ && surplus > 0 && now - *watching_since_ >= glance_time) {
    slew_ = period_ * surplus;
  } else {
    return 0;
  }
  unsettle(now);
  return jump;
}

std::optional<Tick> FrameClock::take_due(Instant now) {
  if (now < due_) {
    return std::nullopt;
  }
  skip_to(now - (period_ * max_catch_up_ticks));
  const Instant nudge = std::clamp(slew_, -period_ / slew_ratio, period_ / slew_ratio);
  if (nudge != Instant::zero()) {
    slew_ -= nudge;
    changed_at_ = now;
  }
  due_ += period_ + nudge;
  return next_++;
}

double FrameClock::progress(Instant now) const {
  if (!running()) {
    return 0;
  }
  return std::clamp(1 - (std::chrono::duration<double>(due_ - now) / period_), 0.0, 1.0);
}

/// Passes over the ticks that were due before this time.
void FrameClock::skip_to(Instant time) {
  if (due_ < time) {
    const auto ticks = (time - due_ + period_ - Instant(1)) / period_;
    next_ += static_cast<Tick>(ticks);
    due_ += period_ * ticks;
  }
}

void FrameClock::unsettle(Instant now) {
  changed_at_ = now;
  watching_since_.reset();
}

}  // namespace reprise
