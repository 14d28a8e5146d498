#pragma once

#include <span>

#include "collision/gait.hpp"

namespace reprise::detail {

/// The mover of engine rules 1. It is released, so nothing in it may change, faults included.
///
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
  Point travel_;
  std::int64_t radius_;
  std::int64_t height_;
  std::int64_t step_height_;
};

}  // namespace reprise::detail
