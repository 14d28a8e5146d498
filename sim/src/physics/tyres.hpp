#pragma once

#include "physics/solver.hpp"

namespace reprise::detail::physics {

/// Works out the springs and tyres of one vehicle, once a tick, as steady forces. So the solver's
/// substeps cost it nothing, and one that is braked stands still on a hill.
class Tyres {
 public:
  struct Tuning {
    std::int64_t shares = 1;  ///< the wheels, times the tick rate
    Fixed frequency;
    Fixed damping;
    Fixed grip;
    Fixed lean;
    std::int64_t drive = 0;  ///< these two are raw impulses, of one wheel in one tick
    std::int64_t brake = 0;
  };
  /// A wheel that is on the ground.
  struct Footing {
    std::uint32_t ground = 0;  ///< its mover
    Point point{};
    Point normal{};
    std::int64_t pressed_in = 0;  ///< its spring
    Vec2 heading;                 ///< of any length up to 2: x to the vehicle's left, and y ahead
    bool drives = false;
  };

  Tyres(Solver& solver, std::uint32_t vehicle, const Basis& basis, const Tuning& tuning);

  void add(const Footing& footing);
  /// Adds to the `gain` of the vehicle, and of what it stands on.
  void apply();

 private:
  /// A mover's velocity, as the tick would end with it.
  struct Forecast {
    std::uint32_t mover;
    Twist untouched;
    Twist velocity;
  };
  struct Tyre {
    template <class Ground>
    void grip(Twist& own, Ground& under);

    Twist* ground;  ///< null for the world
    Row ahead;
    Row aside;
    std::int64_t drive;
    std::int64_t brake;
    std::int64_t most;
  };
  /// Along the ground. Most wheels have those of the last.
  struct Directions {
    Point normal{};
    Vec2 heading;
    Point ahead{};
    Point aside{};
  };

  Twist& forecast(std::uint32_t mover);
  const Directions& directions_of(const Footing& footing);

  Solver& solver_;
  const Mover& vehicle_;
  const Basis& basis_;
  Tuning tuning_;
  std::int64_t radians_;  ///< of a spring's swing, each second
  Directions directions_;
  Few<Forecast, 9> forecasts_;  ///< the vehicle's first
  Few<Tyre, 8> tyres_;
};

}  // namespace reprise::detail::physics
