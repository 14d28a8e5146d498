#pragma once

#include "physics/linkage.hpp"

namespace reprise::detail::physics {

/// One point at which two bodies touch, or are about to.
struct ContactPoint {
  // NOLINTNEXTLINE(*-member-init): it is large, and `add_contact` writes what is needed
  ContactPoint() { tangents[0].impulse = tangents[1].impulse = 0; }

  /// All that it pushes the first body by in a substep.
  Point impulse() const;

  std::uint32_t first = 0;  ///< these two are indexes of movers
  std::uint32_t second = 0;
  std::int32_t friction = 0;
  std::int32_t most = INT32_MAX;  ///< impulse in a substep
  std::int64_t gap = 0;           ///< now, as the speed that would close it in a substep
  std::int64_t first_gap = 0;     ///< as the tick began
  std::int64_t pressed = 0;       ///< the sum of its impulses along the normal
  Row normal;
  std::array<Row, 2> tangents;
  bool has_tangents = false;  ///< many points are never pressed, and so need none
  std::array<Point, 2> arms;
  std::int32_t restitution = 0;
  std::int32_t closing = 0;  ///< their speed, as the tick began
};

/// Moves bodies through a tick, in short substeps. Each substep pushes by the last one's impulses,
/// corrects them as springs would, moves the bodies, and then takes out the speed that the springs
/// gave. So a stack is firm after one pass, and an overlap throws nothing.
class Solver {
 public:
  /// Both are in metres, or radians, a second.
  Solver(int tick_rate, Fixed top_speed, Fixed top_spin);

  int substeps() const { return substeps_; }
  /// Substeps a second.
  std::int64_t rate() const { return rate_; }

  /// Leaves one mover, which is the world.
  void clear();
  /// `normal` is in `unit`s, and the rest are raw. It is to be given its friction and restitution.
  ContactPoint& add_contact(std::uint32_t first, std::uint32_t second, const Point& normal,
                            const Point& first_arm, const Point& second_arm,
                            std::int64_t separation);
  /// Starts it from what `ContactPoint::impulse` gave on the last tick.
  void warm_start(ContactPoint& contact, const Point& impulse) const;
  void add_joint(const Linkage::Terms& terms);
  /// False if it is sure that there was no need.
  bool limit_speed(Twist& velocity) const;

  void solve();

  std::vector<Mover> movers;
  std::vector<ContactPoint> contacts;
  std::vector<Linkage> joints;

 private:
  void add_tangents(ContactPoint& contact) const;
  template <class Visit>
  void each_contact(Visit visit);
  void accelerate();
  void warm_up();
  void push_apart();
  void advance();
  void relax();
  void bounce();
  std::int64_t rebound_of(const ContactPoint& contact) const;

  int substeps_;
  std::int64_t rate_;
  std::int64_t top_speed_;
  std::int64_t top_spin_;
  std::vector<std::pair<ContactPoint*, std::int64_t>> bouncing_;  ///< scratch space
};

}  // namespace reprise::detail::physics
