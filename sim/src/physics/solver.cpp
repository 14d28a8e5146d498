#include "physics/solver.hpp"

#include <utility>

namespace reprise::detail::physics {
namespace {

constexpr int least_substep_rate = 240;
constexpr Softness contact_softness(10);
/// Bodies that overlap part no faster than this.
constexpr std::int64_t top_parting_speed = 3 * fine_one;
/// Slower than this, nothing bounces, or it would never come to rest.
constexpr std::int64_t least_bounce_speed = fine_one / 2;

/// True only if it is well within a limit.
bool is_slow(const Point& vector, std::int64_t limit) {
  return is_within(vector, limit * fine_one / 2);
}

/// Shortens a vector of 40 fraction bits to a length of 20.
[[gnu::noinline]] void shorten(Point& vector, std::int64_t limit) {
  if (const Point fine = each_within(to_fine(vector), 2 * limit);
      inner(fine, fine) > limit * limit) {
    vector = multiplied(scaled(direction_of(vector), limit), fine_one);
  }
}

/// Friction takes out what sliding it can, within a circle.
template <class Second>
void rub(ContactPoint& contact, Twist& a, Second& b) {
  auto& [u, v] = contact.tangents;
  const std::int64_t most = times(contact.friction, contact.normal.impulse);
  const auto [along_u, along_v] =
      within_circle(u.impulse_for(a, b, 0), v.impulse_for(a, b, 0), most);
  u.settle(a, b, along_u);
  v.settle(a, b, along_v);
}

}  // namespace

Point ContactPoint::impulse() const {
  const auto of = [](const Row& row) { return multiplied(widen(row.line), row.impulse); };
  return to_fine(of(normal) + (has_tangents ? of(tangents[0]) + of(tangents[1]) : Point{}));
}

Solver::Solver(int tick_rate, Fixed top_speed, Fixed top_spin)
    : substeps_((least_substep_rate + tick_rate - 1) / tick_rate),
      rate_(std::int64_t{substeps_} * tick_rate),
      top_speed_(top_speed.raw() * fine_per_raw),
      top_spin_(top_spin.raw() * fine_per_raw) {}

void Solver::clear() {
  movers.assign(1, {});
  contacts.clear();
  joints.clear();
}

[[gnu::noinline, gnu::flatten]] ContactPoint& Solver::add_contact(
    std::uint32_t first, std::uint32_t second, const Point& normal, const Point& first_arm,
    const Point& second_arm, std::int64_t separation) {
  ContactPoint& contact = contacts.emplace_back();
  contact.first = first;
  contact.second = second;
  contact.gap = contact.first_gap = separation * fine_per_raw * rate_;
  contact.arms = {Coupling::arm_for(movers[first], first_arm),
                  Coupling::arm_for(movers[second], second_arm)};
  contact.normal = Coupling(movers[first], movers[second])
                       .sliding(fine_direction(normal), contact.arms[0], contact.arms[1]);
  contact.normal.weigh(contact.normal.answer_to(contact.normal));
  contact.closing = narrow(-contact.normal.speed(movers[first].velocity, movers[second].velocity));
  return contact;
}

[[gnu::flatten, gnu::noinline]] void Solver::add_tangents(ContactPoint& contact) const {
  const Coupling coupling(movers[contact.first], movers[contact.second]);
  const auto [first_way, second_way] =
      across(multiplied(widen(contact.normal.line), unit / fine_one));
  auto& [u, v] = contact.tangents;
  u = coupling.sliding(fine_direction(first_way), contact.arms[0], contact.arms[1]);
  v = coupling.sliding(fine_direction(second_way), contact.arms[0], contact.arms[1]);
  // With one mass for both, friction acts against the sliding, and not to one side of it.
  u.weigh(std::max(u.answer_to(u), v.answer_to(v)) + size_of(u.answer_to(v)));
  v.mass = u.mass;
  contact.has_tangents = true;
}

void Solver::warm_start(ContactPoint& contact, const Point& impulse) const {
  const auto part = [&](const Row& row) {
    return narrow(to_fine(inner(widen(row.line), impulse)));
  };
  contact.normal.impulse = std::max(part(contact.normal), 0);
  if (contact.friction != 0) {
    add_tangents(contact);
    for (Row& row : contact.tangents) {
      row.impulse = part(row);
    }
  }
}

void Solver::add_joint(const Linkage::Terms& terms) {
  // A speck on a long arm would spin about its own centre faster than substeps can follow.
  constexpr std::int64_t most_leverage = 400;
  for (const auto& [index, anchor] :
       {std::pair(terms.first, terms.first_anchor), std::pair(terms.second, terms.second_anchor)}) {
    Tensor& inverse = movers[index].inverse_inertia;
    const std::int64_t arm_squared = inner(anchor, anchor) / Fixed::raw_one;
    const std::int64_t most = 3 * most_leverage * fine_one * Fixed::raw_one / (arm_squared + 1);
    if (const std::int64_t trace = inverse.trace(); trace > most) {
      for (Point& row : inverse.rows) {
        row = divided(multiplied(row, fine_one), trace * fine_one / most);
      }
    }
  }
  joints.emplace_back(terms);
}

bool Solver::limit_speed(Twist& velocity) const {
  if (!is_slow(velocity.linear, top_speed_) || !is_slow(velocity.angular, top_spin_)) [[unlikely]] {
    shorten(velocity.linear, top_speed_);
    shorten(velocity.angular, top_spin_);
    return true;
  }
  return false;
}

void Solver::solve() {
  for (Linkage& joint : joints) {
    joint.update(movers, rate_);
  }
  for (Mover& mover : movers) {
    mover.unpushed = mover.velocity;
  }
  for (int substep = 0; substep < substeps_; ++substep) {
    accelerate();
    if (substep == 0) {
      warm_up();
    }
    for (const Linkage& joint : joints) {
      joint.warm_up(movers);
    }
    push_apart();
    advance();
    relax();
  }
  bounce();
  for (Linkage& joint : joints) {
    joint.remember();
  }
  for (Mover& mover : movers) {
    limit_speed(mover.velocity);
  }
}

// A contact's rows stay as they are through a tick. So to push by all their impulses again is to
// give each body what they gave it in the last substep.
[[gnu::flatten]] void Solver::accelerate() {
  for (Mover& mover : std::span(movers).subspan(1)) {
    const Twist pushed = mover.velocity - mover.unpushed;
    mover.unpushed = mover.velocity + mover.gain;
    if (auto& [linear, angular] = mover.unpushed; (mover.linear_drag | mover.angular_drag) != 0) {
      linear = linear - multiplied(to_fine(linear), mover.linear_drag);
      angular = angular - multiplied(to_fine(angular), mover.angular_drag);
    }
    mover.velocity = mover.unpushed + pushed;
  }
}

/// Calls `visit(contact, first's velocity, second's velocity, second's travel)`.
template <class Visit>
void Solver::each_contact(Visit visit) {
  for (ContactPoint& contact : contacts) {
    Twist& first = movers[contact.first].velocity;
    if (contact.second == 0) {
      Still world;
      visit(contact, first, world, world);
    } else {
      visit(contact, first, movers[contact.second].velocity, movers[contact.second].travel);
    }
  }
}

[[gnu::flatten]] void Solver::warm_up() {
  each_contact([](const ContactPoint& contact, Twist& a, auto& b, const auto& /*travel*/) {
    if (contact.normal.impulse != 0) {
      contact.normal.push(a, b, contact.normal.impulse);
    }
    if (const auto& [u, v] = contact.tangents; (u.impulse | v.impulse) != 0) {
      u.push(a, b, u.impulse);
      v.push(a, b, v.impulse);
    }
  });
}

[[gnu::flatten]] void Solver::push_apart() {
  for (Linkage& joint : joints) {
    joint.solve(movers, true);
  }
  each_contact([](ContactPoint& contact, Twist& a, auto& b, const auto& /*travel*/) {
    Row& row = contact.normal;
    const std::int64_t total =
        contact.gap > 0 ? row.impulse_for(a, b, -contact.gap)
                        : contact_softness.impulse_for(row, a, b, contact.gap, top_parting_speed);
    if (total > 0 || row.impulse != 0) {
      row.settle(a, b, std::clamp<std::int64_t>(total, 0, contact.most));
    }
  });
}

[[gnu::flatten]] void Solver::advance() {
  for (Mover& mover : movers) {
    if (Twist limited = mover.velocity; limit_speed(limited)) {
      mover.set_velocity(limited);
    }
    mover.travel.linear = mover.travel.linear + to_fine(mover.velocity.linear);
    mover.travel.angular = mover.travel.angular + to_fine(mover.velocity.angular);
  }
  for (Linkage& joint : joints) {
    joint.remember();
    joint.update(movers, rate_);
  }
}

[[gnu::flatten]] void Solver::relax() {
  for (Linkage& joint : joints) {
    joint.solve(movers, false);
  }
  each_contact([this](ContactPoint& contact, Twist& a, auto& b, const auto& travel) {
    Row& row = contact.normal;
    contact.gap = contact.first_gap + row.distance(movers[contact.first].travel, travel);
    // One that is still on its way is left its speed, so that it bounces from the surface itself.
    if (contact.gap <= 0 || row.impulse != 0) {
      const std::int64_t total = row.impulse_for(a, b, std::min<std::int64_t>(-contact.gap, 0));
      row.settle(a, b, std::clamp<std::int64_t>(total, 0, contact.most));
      contact.pressed += row.impulse;
    }
    if (contact.friction != 0 &&
        (row.impulse | contact.tangents[0].impulse | contact.tangents[1].impulse) != 0) {
      if (!contact.has_tangents) [[unlikely]] {
        add_tangents(contact);
      }
      rub(contact, a, b);
    }
  });
}

/// They went on falling for a part of the tick before they met. A velocity is that of the substep
/// behind it, so it is half a substep old.
std::int64_t Solver::rebound_of(const ContactPoint& contact) const {
  const Mover& a = movers[contact.first];
  const Mover& b = movers[contact.second];
  const std::int64_t gain =
      within_limit(-contact.normal.speed({a.gain.linear}, Twist{b.gain.linear}), fine_one);
  const std::int64_t speed = contact.closing + (gain / 2);
  const std::int64_t squared =
      (speed * speed) + (2 * gain * std::max<std::int64_t>(contact.first_gap, 0));
  return times(contact.restitution, root_of(std::max<std::int64_t>(squared, 0))) + (gain / 2);
}

void Solver::bounce() {
  constexpr int passes = 4;
  bouncing_.clear();
  for (ContactPoint& contact : contacts) {
    if (contact.restitution != 0 && contact.pressed != 0 && contact.closing > least_bounce_speed) {
      bouncing_.emplace_back(&contact, rebound_of(contact));
      contact.normal.impulse = 0;
    }
  }
  for (int pass = 0; pass < passes; ++pass) {
    for (const auto& [contact, rebound] : bouncing_) {
      Twist& a = movers[contact->first].velocity;
      Twist& b = movers[contact->second].velocity;
      contact->normal.settle(a, b,
                             std::max<std::int64_t>(contact->normal.impulse_for(a, b, rebound), 0));
    }
  }
  // A blow is no guide to the next tick.
  for (const auto& [contact, rebound] : bouncing_) {
    contact->pressed += std::exchange(contact->normal.impulse, 0);
    contact->tangents[0].impulse = contact->tangents[1].impulse = 0;
  }
}

}  // namespace reprise::detail::physics
