#pragma once

#include "physics/convex.hpp"
#include "physics/row.hpp"

namespace reprise::detail::physics {

/// A joint, as the solver has it. Its rows are made again for each substep, and each is freed of
/// what those before it do. So one pass solves them all, however long the arms are.
class Linkage {
 public:
  static constexpr std::size_t most_rows = 8;
  enum class Turning : std::uint8_t { free, none, hinged };

  struct Range {
    std::int64_t low = 0;
    std::int64_t high = 0;
  };
  struct Terms {
    std::uint32_t first = 0;  ///< these two are indexes of movers
    std::uint32_t second = 0;
    Point first_anchor{};  ///< raw, from its centre of mass, in its own frame
    Point second_anchor{};
    std::optional<Range> length;  ///< raw. With none, the anchors are held together
    Turning turning = Turning::free;
    Orientation rest;             ///< from the second's frame to the first's, as they were fastened
    Point axis{};                 ///< in the first's frame, in `unit`s
    std::optional<Range> limits;  ///< in an angle's steps
    Fixed motor_speed;
    Fixed motor_torque;
    /// In the rows' own directions, from one tick to the next.
    std::array<std::int32_t, most_rows> impulses{};
  };

  explicit Linkage(const Terms& given) : terms(given) {}

  /// Makes the rows for where the bodies have got to. `rate` is substeps a second.
  void update(std::span<const Mover> movers, std::int64_t rate);
  void warm_up(std::span<Mover> movers) const;
  /// If it `corrects`, it also pulls them to where they should be.
  void solve(std::span<Mover> movers, bool corrects);
  /// Brings `terms.impulses` up to date.
  void remember();

  Terms terms;
  Angle angle;  ///< of a hinge, as of the last `update`

 private:
  enum class Kind : std::uint8_t { exact, at_least, motor };
  struct Held {
    Row row;
    Kind kind;
    std::int64_t error;  ///< as a speed; for a motor, the speed that is wanted
    std::int64_t most = 0;
    std::array<std::int64_t, 6> taken{};  ///< how much of each exact row was taken out of it
  };

  void add_turning(const Coupling& coupling, const Orientation& first, const Orientation& second,
                   std::int64_t rate);
  void add_drive(const Coupling& coupling, const Point& axis, std::int64_t rate);
  void add(Held held);

  Few<Held, most_rows> rows_;  ///< the exact ones first
};

/// How far a body has turned in a tick so far.
inline Orientation turn_of(const Mover& mover, std::int64_t rate) {
  return Orientation::about(divided(multiplied(mover.travel.angular, unit / fine_one), rate));
}

}  // namespace reprise::detail::physics
