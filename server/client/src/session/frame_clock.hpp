#pragma once

#include <optional>

#include "reprise/state/handles.hpp"
#include "transport/connection.hpp"

namespace reprise {

/// Says when to seal the frame for each tick, so that it reaches the server just in time.
///
/// A ping sets it: a frame sent with that ping would have applied on the tick that the pong names.
/// From then on it steers by the leads that snapshots report, so that the worst frame of the last
/// few seconds had one tick to spare. It hurries at once and relaxes slowly, but on a link with no
/// loss it soon gives back what a stall has left beyond two ticks.
class FrameClock {
 public:
  FrameClock(int tick_rate, bool lossy);

  /// Stops until a ping that is sent from now on is answered.
  void stop(Instant now);
  bool running() const { return due_ != Instant::max(); }
  bool wants_pong() const { return unsure_since_.has_value(); }
  void hear_pong(Tick tick, Instant pinged_at, Instant now);
  /// `sealed_at` is of the newest frame that the same snapshot shows applied. Gives the
  /// number of ticks by which the clock jumps ahead.
  int hear_lead(int lead, Instant sealed_at, Instant now);

  /// The next tick whose frame is due. After a long stall, the oldest are skipped.
  std::optional<Tick> take_due(Instant now);
  Instant deadline() const { return due_; }
  Tick next_tick() const { return next_; }
  /// How much of the wait for the next frame has passed, from 0 to 1. While stopped, none.
  double progress(Instant now) const;

 private:
  void skip_to(Instant time);
  void unsettle(Instant now);

  int tick_rate_;
  Instant period_;
  bool lossy_;
  Tick next_ = 0;
  Instant due_ = Instant::max();
  std::optional<Instant> unsure_since_ = Instant::zero();

  Instant slew_{};  ///< how much later frames are still to be moved
  Instant changed_at_{};
  /// Set once the leads reported are of frames sealed since the last change.
  std::optional<Instant> watching_since_;
  int lowest_lead_ = 0;
};

}  // namespace reprise
