#include "physics/linkage.hpp"

namespace reprise::detail::physics {
namespace {

constexpr Softness joint_softness(2);
/// A joint that has been torn apart closes no faster than this.
constexpr std::int64_t top_closing_speed = 50 * fine_one;

void take_out(Row& row, const Row& other, std::int64_t share) {
  const auto less = [share](Corner& own, const Corner& part) {
    own = to_corner(widen(own) - times(widen(part), share));
  };
  less(row.line, other.line);
  for (Row::Side Row::* side : {&Row::first, &Row::second}) {
    for (Corner Row::Side::* part : {&Row::Side::lever, &Row::Side::move, &Row::Side::turn}) {
      less(row.*side.*part, other.*side.*part);
    }
  }
}

}  // namespace

[[gnu::noinline]] void Linkage::update(std::span<const Mover> movers, std::int64_t rate) {
  const Mover& a = movers[terms.first];
  const Mover& b = movers[terms.second];
  const Orientation first = turn_of(a, rate) * a.orientation;
  const Orientation second = turn_of(b, rate) * b.orientation;
  const Basis basis(first);
  const Point first_offset = basis.to_world(terms.first_anchor);
  const Point second_offset = Basis(second).to_world(terms.second_anchor);
  const Point first_arm = Coupling::arm_for(a, first_offset);
  const Point second_arm = Coupling::arm_for(b, second_offset);
  // As a speed, like every error.
  const Point gap =
      multiplied(a.centre + first_offset - b.centre - second_offset, fine_per_raw * rate) +
      (a.travel.linear - b.travel.linear);
  const Coupling coupling(a, b);

  rows_.clear();
  add_turning(coupling, first, second, rate);
  if (terms.length) {
    const Point span = in_world(divided(gap, fine_per_raw * rate));
    const Point line = fine_direction(direction_of(span));
    const auto past = [&](std::int64_t length) {
      return (length_of(span) - length) * fine_per_raw * rate;
    };
    const bool is_rigid = terms.length->low == terms.length->high;
    add({coupling.sliding(Point{} - line, first_arm, second_arm),
         is_rigid ? Kind::exact : Kind::at_least, -past(terms.length->high)});
    if (!is_rigid && terms.length->low > 0) {
      add({coupling.sliding(line, first_arm, second_arm), Kind::at_least, past(terms.length->low)});
    }
  } else {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      add({coupling.sliding(fine_direction(Basis().axes[axis]), first_arm, second_arm), Kind::exact,
           gap[axis]});
    }
  }
  if (terms.turning == Turning::hinged) {
    add_drive(coupling, fine_direction(basis.to_world(terms.axis)), rate);
  }

  for (std::size_t at = 0; at < rows_.size(); ++at) {
    std::int64_t impulse = terms.impulses[at];
    for (std::size_t later = at + 1; later < rows_.size() && rows_[at].kind == Kind::exact;
         ++later) {
      impulse += times(rows_[later].taken[at], terms.impulses[later]);
    }
    rows_[at].row.impulse = rows_[at].row.mass == 0 ? 0 : narrow(impulse);
  }
}

void Linkage::add_turning(const Coupling& coupling, const Orientation& first,
                          const Orientation& second, std::int64_t rate) {
  if (terms.turning == Turning::free) {
    return;
  }
  const Orientation ahead = first * terms.rest * second.inverse();
  const auto hold = [&](const Point& axis, const Point& radians) {
    add({coupling.turning(fine_direction(axis)), Kind::exact,
         along(axis, radians) * rate / (unit / fine_one)});
  };
  if (terms.turning == Turning::none) {
    for (const Point& axis : Basis().axes) {
      hold(axis, ahead.small_radians());
    }
    return;
  }
  const Basis basis(first);
  const Point axis = basis.to_world(terms.axis);
  const Point tilt = divided(outer(Basis(ahead).to_own(axis), axis), unit);
  const auto [u, v] = across(terms.axis);
  hold(basis.to_world(u), tilt);
  hold(basis.to_world(v), tilt);
  const Angle half = atan2(Fixed::from_raw(along(axis, ahead.axis)), Fixed::from_raw(ahead.w));
  angle = half + half;
}

void Linkage::add_drive(const Coupling& coupling, const Point& axis, std::int64_t rate) {
  add({coupling.turning(axis), Kind::motor, terms.motor_speed.raw() * fine_per_raw,
       coupling.to_row(terms.motor_torque.raw()) / rate});
  if (!terms.limits) {
    return;
  }
  // From the middle of the range, so that the angle wraps as far from the limits as it can.
  const std::int64_t middle = (terms.limits->low + terms.limits->high) / 2;
  const std::int64_t steps = middle + (angle - Angle::from_steps(middle)).steps();
  const auto as_speed = [&](std::int64_t room) {
    return room * rate * (fine_one * 710 / 113) / Angle::steps_per_turn;
  };
  add({coupling.turning(axis), Kind::at_least, as_speed(steps - terms.limits->low)});
  add({coupling.turning(Point{} - axis), Kind::at_least, as_speed(terms.limits->high - steps)});
}

void Linkage::add(Held held) {
  constexpr std::int64_t largest_error = 4096 * fine_one;
  held.error = within_limit(held.error, largest_error);
  for (std::size_t at = 0; at < rows_.size() && rows_[at].kind == Kind::exact; ++at) {
    const Held& before = rows_[at];
    if (before.row.mass == 0) {
      continue;
    }
    const std::int64_t share =
        within_limit(rounding_divide(held.row.answer_to(before.row) * fine_one,
                                     before.row.answer_to(before.row)),
                     256 * fine_one);
    held.taken[at] = share;
    take_out(held.row, before.row, share);
    if (held.kind == Kind::exact) {
      held.error = within_limit(held.error - times(share, before.error), largest_error);
    }
  }
  held.row.weigh(held.row.answer_to(held.row));
  rows_.push_back(held);
}

[[gnu::noinline]] void Linkage::remember() {
  terms.impulses = {};
  for (std::size_t at = rows_.size(); at-- > 0;) {
    std::int64_t impulse = rows_[at].row.impulse;
    for (std::size_t later = at + 1; later < rows_.size() && rows_[at].kind == Kind::exact;
         ++later) {
      impulse -= times(rows_[later].taken[at], terms.impulses[later]);
    }
    terms.impulses[at] = narrow(impulse);
  }
}

void Linkage::warm_up(std::span<Mover> movers) const {
  Twist a = movers[terms.first].velocity;
  Twist b = movers[terms.second].velocity;
  for (const Held& held : rows_) {
    held.row.push(a, b, held.row.impulse);
  }
  movers[terms.first].set_velocity(a);
  movers[terms.second].set_velocity(b);
}

[[gnu::noinline]] void Linkage::solve(std::span<Mover> movers, bool corrects) {
  Twist a = movers[terms.first].velocity;
  Twist b = movers[terms.second].velocity;
  for (auto& [row, kind, error, most, taken] : rows_) {
    std::int64_t total = 0;
    if (kind == Kind::motor) {
      total = within_limit(row.impulse_for(a, b, error), most);
    } else if (kind == Kind::at_least && error > 0) {
      total = row.impulse_for(a, b, -error);
    } else {
      total = corrects ? joint_softness.impulse_for(row, a, b, error, top_closing_speed)
                       : row.impulse_for(a, b, 0);
    }
    row.settle(a, b, kind == Kind::at_least ? std::max<std::int64_t>(total, 0) : total);
  }
  movers[terms.first].set_velocity(a);
  movers[terms.second].set_velocity(b);
}

}  // namespace reprise::detail::physics
