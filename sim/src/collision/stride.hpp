#pragma once

#include <span>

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

/// One tick of a character's motion, in two halves so that only the obstacles within `reach`
/// need be gathered. Construction applies the intent to the velocity; `take` moves the feet.
class Stride {
 public:
  Stride(const Point& feet, Character& character, const Gait& gait, const MoveIntent& intent);

  /// All that the character could touch on this tick.
  Bounds reach() const;
  /// `obstacles` are those that touch `reach`, in spawn order. Gives the new place of the feet.
  Point take(std::span<const Solid> obstacles);

 private:
  void walk(std::span<const Solid> obstacles, std::int64_t climb);
  bool advance(std::span<const Solid> obstacles, std::int64_t climb, std::int64_t dx,
               std::int64_t dz);
  bool is_wall(const Solid& solid, std::int64_t climb) const;
  bool stands_over(const Solid& solid, const Point& at) const;
  void push_out(const Solid& solid, Point& at);
  bool rise_or_fall(std::span<const Solid> obstacles, std::int64_t climb);

  Character& character_;
  Point feet_;
  Point travel_{};
  std::int64_t radius_;
  std::int64_t height_;
  std::int64_t step_height_;
};

}  // namespace reprise::detail
