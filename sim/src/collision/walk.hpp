#pragma once

#include "collision/obstacles.hpp"

namespace reprise::detail {

/// The rest of the world, as one character meets it.
class Surroundings {
 public:
  virtual ~Surroundings() = default;
  /// Replaces `found` with all that blocks it there.
  virtual void gather(const Bounds& bounds, const Bounds& facet_bounds, Obstacles& found) const = 0;
  /// False for another character, and for something small.
  virtual bool is_scenery(const Solid& solid) const = 0;
  /// Whether a point is inside a hull, where it may be far from any facet.
  virtual bool is_in_hull(const Point& at) const = 0;
};

/// The mover of engine rules 2: it takes a character's feet along one tick's travel.
///
/// It goes in steps much shorter than the character's radius. After each it finds the floor, and is
/// pushed along the ground out of whatever it entered, which is what sliding is. A step that cannot
/// be freed is taken back. So a character never ends in anything, and nothing is thin enough to
/// pass.
class Walk {
 public:
  /// It writes `grounded` and `blocker`, and takes from `velocity` what is stopped.
  Walk(const Figure& figure, const Point& feet, const Point& travel, Character& character);

  /// All that it could touch.
  Bounds reach() const;
  /// The same for facets, among which it looks a little further ahead.
  Bounds facet_reach() const { return reach().grown(figure_.ball / 2); }
  /// What `take` would do, but quicker, for a short walk that meets no wall or facet. False for any
  /// other, which it leaves alone.
  bool take_if_clear(const Obstacles& obstacles);
  /// False if it is held up by something that it began in. It has then changed nothing.
  bool take(const Obstacles& obstacles);
  /// Takes it again, for one that began inside something. It leaves scenery at once, by the
  /// shortest way, and drifts out of all else. `ahead` is the way to go if nothing else says.
  Point free_from(const Surroundings& surroundings, Obstacles& scratch, const Point& ahead);

  const Point& feet() const { return feet_; }
  Point waist() const { return feet_ + Point{0, figure_.height / 2, 0}; }

 private:
  enum class Outcome : std::uint8_t { moved, blocked, began_inside };

  Outcome attempt(const Obstacles& obstacles, const Point& step, bool uses_steps);
  /// For a step that is blocked.
  void recover(const Obstacles& obstacles, const Point& step);
  std::int64_t ramp_for(std::int64_t run) const {
    return rounding_shift(3 * run * figure_.rise.raw() / 2, Fixed::fraction_bits);
  }
  /// One who is on the ground keeps to it downhill and down stairs, and does not sail off.
  std::int64_t descent_for(std::int64_t step, std::int64_t ramp) const {
    return character_.grounded ? std::max(step, ramp) + height_slack : 0;
  }

  const Figure& figure_;
  Character& character_;
  Point start_;
  Point feet_;
  Point travel_;
  std::int64_t slide_;  ///< how far falling could take it sideways
  Point leeway_;        ///< how far it may get from the start
};

}  // namespace reprise::detail
