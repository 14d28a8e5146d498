#pragma once

#include "physics/numbers.hpp"

namespace reprise::detail::physics {

/// A motion: of the centre of mass, and about it.
struct Twist {
  Point linear{};
  Point angular{};

  friend Twist operator+(const Twist& a, const Twist& b) {
    return {a.linear + b.linear, a.angular + b.angular};
  }
  friend Twist operator-(const Twist& a, const Twist& b) {
    return {a.linear - b.linear, a.angular - b.angular};
  }
};

/// In place of the `Twist` of what never moves, so that half of a row's work compiles to nothing.
struct Still {
  static constexpr Point linear{};
  static constexpr Point angular{};
};

/// A body, as the solver has it for one tick.
struct Mover {
  /// For any change in the course of a substep that is not a contact's.
  void set_velocity(const Twist& to) {
    unpushed = unpushed + (to - velocity);
    velocity = to;
  }

  Twist velocity;                ///< with 40 fraction bits
  Twist travel;                  ///< the sum of its velocities in the substeps so far
  Twist unpushed;                ///< its velocity, less what contacts have given it in this substep
  Twist gain;                    ///< of velocity in each substep, from gravity and forces
  std::int64_t linear_drag = 0;  ///< the share of its velocity that a substep takes
  std::int64_t angular_drag = 0;
  std::int64_t mass = 0;   ///< raw, or 0 if nothing can push it
  Point freedom{};         ///< all ones for each axis that it can be pushed along
  Tensor inverse_inertia;  ///< of one kilogram, in the world
  Point centre{};          ///< raw, as the tick begins
  Orientation orientation;
};

/// One direction in which two bodies are held. Its impulse is the speed that it would give to the
/// lighter of them.
struct Row {
  /// One body's part in it.
  struct Side {
    Corner lever;
    // What an impulse of one does.
    Corner move;
    Corner turn;
  };

  /// How fast they move along it, with velocities of 40 fraction bits.
  template <class Second>
  std::int64_t speed(const Twist& a, const Second& b) const {
    const auto cut = [](const Point& p) {
      return Point{p[0] >> fine_bits, p[1] >> fine_bits, p[2] >> fine_bits};
    };
    return to_fine(inner(widen(line), cut(a.linear - b.linear)) +
                   inner(widen(first.lever), cut(a.angular)) -
                   inner(widen(second.lever), cut(b.angular)));
  }
  /// The same for their `travel`.
  template <class Second>
  std::int64_t distance(const Twist& a, const Second& b) const {
    return to_fine(inner(widen(line), a.linear - b.linear) + inner(widen(first.lever), a.angular) -
                   inner(widen(second.lever), b.angular));
  }
  void push(Twist& a, const Still& /*b*/, std::int64_t by) const {
    a.linear = a.linear + multiplied(widen(first.move), by);
    a.angular = a.angular + multiplied(widen(first.turn), by);
  }
  void push(Twist& a, Twist& b, std::int64_t by) const {
    push(a, Still{}, by);
    b.linear = b.linear - multiplied(widen(second.move), by);
    b.angular = b.angular - multiplied(widen(second.turn), by);
  }
  /// Pushes by what brings its impulse to `total`.
  template <class Second>
  void settle(Twist& a, Second& b, std::int64_t total) {
    const auto kept = static_cast<std::int32_t>(within_limit(total, INT32_MAX));
    push(a, b, std::int64_t{kept} - impulse);
    impulse = kept;
  }
  /// The impulse that would bring its speed to `wanted`.
  template <class Second>
  std::int64_t impulse_for(const Twist& a, const Second& b, std::int64_t wanted) const {
    return impulse + times(mass, within_limit(wanted - speed(a, b), INT32_MAX));
  }

  /// How much this speeds up when another is pushed by one.
  std::int64_t answer_to(const Row& other) const {
    return to_fine(inner(widen(line), widen(other.first.move) + widen(other.second.move)) +
                   inner(widen(first.lever), widen(other.first.turn)) +
                   inner(widen(second.lever), widen(other.second.turn)));
  }
  /// Takes that answer to itself. A row that nothing can move gets no mass.
  void weigh(std::int64_t answer) {
    constexpr std::int64_t least = fine_one / 2000;
    mass = static_cast<std::int32_t>(
        answer < least / 4 ? 0 : (fine_one * fine_one) / std::max(answer, least));
  }

  Corner line;
  Side first;
  Side second;
  std::int32_t mass;
  std::int32_t impulse;
};

/// Two bodies, of which at least one can be pushed, for making rows between them.
class Coupling {
 public:
  /// A second that is not `pushable` counts as having no mass.
  Coupling(const Mover& first, const Mover& second, bool pushable = true)
      : first_(first), second_(second) {
    const std::int64_t other = pushable ? second.mass : 0;
    lighter_ = std::min(first.mass == 0 ? other : first.mass, other == 0 ? first.mass : other);
    first_share_ = share_for(first.mass);
    second_share_ = share_for(other);
  }

  /// Raw.
  std::int64_t lighter_mass() const { return lighter_; }
  /// An impulse in newton seconds, which is raw, as a row has it.
  std::int64_t to_row(std::int64_t raw) const {
    return within_limit(within_limit(raw, std::int64_t{1} << 42) * fine_one / lighter_, INT32_MAX);
  }

  /// Keeps an offset from a body's centre within what a row can hold.
  static Point arm_for(const Mover& body, const Point& raw) {
    return each_within(raw, (body.mass == 0 ? 1024 : 128) * Fixed::raw_one);
  }
  /// Along a direction, at two such arms. These two leave it to be weighed.
  Row sliding(const Point& direction, const Point& first_arm, const Point& second_arm) const {
    const auto lever = [&](const Point& arm) {
      const Point product = outer(arm, direction);
      constexpr int bits = Fixed::fraction_bits;
      constexpr std::int64_t half = Fixed::raw_one / 2;
      return Point{(product[0] + half) >> bits, (product[1] + half) >> bits,
                   (product[2] + half) >> bits};
    };
    return {cut(direction), side(first_, first_share_, direction, lever(first_arm)),
            second_share_ == 0 && second_arm == Point{}
                ? Row::Side{}
                : side(second_, second_share_, direction, lever(second_arm))};
  }
  Row turning(const Point& axis) const {
    return {{}, side(first_, first_share_, {}, axis), side(second_, second_share_, {}, axis)};
  }

 private:
  /// For what is known to fit.
  static Corner cut(const Point& p) {
    return {static_cast<std::int32_t>(p[0]), static_cast<std::int32_t>(p[1]),
            static_cast<std::int32_t>(p[2])};
  }

  std::int64_t share_for(std::int64_t mass) const {
    return mass == 0 ? 0 : mass == lighter_ ? fine_one : (lighter_ * fine_one) / mass;
  }
  static Row::Side side(const Mover& body, std::int64_t share, const Point& line,
                        const Point& lever) {
    if (share == 0) {
      return {cut(lever)};
    }
    const Point move = masked(line, body.freedom);
    const Point turn = each_within(body.inverse_inertia(lever), INT32_MAX);
    return share == fine_one
               ? Row::Side{cut(lever), cut(move), cut(turn)}
               : Row::Side{cut(lever), cut(times(move, share)), cut(times(turn, share))};
  }

  const Mover& first_;
  const Mover& second_;
  std::int64_t lighter_;
  std::int64_t first_share_;
  std::int64_t second_share_;
};

/// Makes a row a stiff, damped spring, which takes out an error over a few substeps and gives no
/// energy. Its period is four substeps.
class Softness {
 public:
  constexpr explicit Softness(std::int64_t damping_ratio)
      : rate_((quarter_turn * fine_one) / ((2 * damping_ratio * fine_one) + quarter_turn)),
        kept_(fine_one -
              ((fine_one * fine_one) /
               (fine_one + times(quarter_turn, (2 * damping_ratio * fine_one) + quarter_turn)))) {}

  /// `error` is given as the speed that would make it in one substep.
  template <class Second>
  std::int64_t impulse_for(const Row& row, const Twist& first, const Second& second,
                           std::int64_t error, std::int64_t top_speed) const {
    return times(kept_,
                 row.impulse_for(first, second, -within_limit(times(rate_, error), top_speed)));
  }

 private:
  static constexpr std::int64_t quarter_turn = fine_one * 355 / 226;

  std::int64_t rate_;
  std::int64_t kept_;
};

/// Two impulses, scaled down alike until together they are at most `most`.
inline std::pair<std::int64_t, std::int64_t> within_circle(std::int64_t a, std::int64_t b,
                                                           std::int64_t most) {
  a = within_limit(a, INT32_MAX);
  b = within_limit(b, INT32_MAX);
  most = std::min<std::int64_t>(most, INT32_MAX);
  const std::int64_t squared = (a * a) + (b * b);
  if (squared <= most * most) {
    return {a, b};
  }
  const std::int64_t share = (most << unit_bits) / root_of(squared);
  return {rounding_shift(a * share, unit_bits), rounding_shift(b * share, unit_bits)};
}

/// Two unit directions at right angles to one, and to each other. All are in `unit`s.
inline std::pair<Point, Point> across(const Point& normal) {
  const auto [x, y, z] = normal;
  // A rotation of the axes that takes +Y, or -Y, to the normal. It needs no root.
  const std::int64_t side = y < 0 ? -1 : 1;
  const std::int64_t scale = (unit * unit) / (unit + (side * y));
  const auto product = [&](std::int64_t a, std::int64_t b) {
    return (((a * b) >> unit_bits) * scale) >> unit_bits;
  };
  return {{unit - product(x, x), -side * x, -product(x, z)},
          {-product(x, z), -side * z, unit - product(z, z)}};
}

}  // namespace reprise::detail::physics
