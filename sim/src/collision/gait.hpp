#pragma once

// How intent becomes travel, under every version of the rules.

#include "collision/solid.hpp"
#include "reprise/collision/mover.hpp"

namespace reprise::detail {

/// Turns speeds into distances for one tick, with a multiplication in place of each division.
class PerTick {
 public:
  explicit PerTick(int tick_rate)
      : rate_(tick_rate), reciprocal_(rounding_divide(std::int64_t{1} << 32, tick_rate)) {}

  int rate() const { return rate_; }
  Fixed operator()(Fixed per_second) const {
    return Fixed::from_raw(rounding_shift(wrapping_multiply(per_second.raw(), reciprocal_), 32));
  }

 private:
  int rate_;
  std::int64_t reciprocal_;
};

/// A tuning, within its limits and in steps of one tick.
struct Gait {
  Gait(const CharacterTuning& tuning, const PerTick& rate);

  PerTick per_tick;
  std::int64_t radius;
  std::int64_t height;
  std::int64_t step_height;
  Fixed walk_speed;
  Fixed sprint_speed;
  Fixed crouch_speed;
  Fixed jump_speed;
  // What a tick can change a speed by.
  Fixed ground_change;
  Fixed air_change;
  Fixed fall;
  int grace_window;  ///< the ticks of grace, and the one that starts them
};

/// Applies a tick's intent and gravity to a character's velocity, and gives how far that takes it.
Point steer_character(Character& character, const Gait& gait, const MoveIntent& intent);

}  // namespace reprise::detail
