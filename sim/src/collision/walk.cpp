#include "collision/walk.hpp"

#include <utility>

namespace reprise::detail {
namespace {

std::int64_t run_of(const Point& way) {
  return std::max(size_of(way[x_axis]), size_of(way[z_axis]));
}

/// How many steps keep each within a third of the radius.
std::int64_t steps_for(std::int64_t way, std::int64_t radius) {
  return 3 * way < radius ? 1 : 1 + (3 * way / radius);
}

Point slid_along(const Point& velocity, const Point& push) {
  const std::int64_t inward = inner(velocity, push);
  if (inward >= 0) {
    return velocity;
  }
  const std::int64_t length = length_of(push);
  const std::int64_t speed = inward / length;
  return velocity - Point{push[x_axis] * speed / length, 0, push[z_axis] * speed / length};
}

}  // namespace

Walk::Walk(const Figure& figure, const Point& feet, const Point& travel, Character& character)
    : figure_(figure),
      character_(character),
      start_{feet[x_axis], feet[y_axis], feet[z_axis]},
      feet_(start_),
      travel_{travel[x_axis], travel[y_axis], travel[z_axis]},
      slide_(rounding_shift(size_of(travel[y_axis]) * figure.run.raw(), Fixed::fraction_bits)) {
  const std::int64_t run = run_of(travel);
  const std::int64_t around = (2 * run) + slide_ + (figure.radius / 8) + 64;
  const std::int64_t stairs =
      (steps_for(run, figure.ball) * (figure.step_height + height_slack)) + ramp_for(run);
  // More could not be held in bounds, and is more than any real tuning asks.
  constexpr std::int64_t most = world_extent.raw();
  leeway_ = {std::min(around, most), std::min(stairs + size_of(travel[y_axis]), most),
             std::min(around, most)};
}

Bounds Walk::reach() const {
  const auto raw = [](std::int64_t value) { return static_cast<std::int32_t>(value); };
  const auto [x, y, z] = start_;
  const std::int64_t around = leeway_[x_axis] + figure_.radius;
  return {{raw(x - around), raw(y - leeway_[y_axis]), raw(z - around)},
          {raw(x + around), raw(y + leeway_[y_axis] + figure_.height), raw(z + around)}};
}

bool Walk::take_if_clear(const Obstacles& obstacles) {
  const std::int64_t run = run_of(travel_);
  if (obstacles.has_facets() || obstacles.has_hulls() || steps_for(run, figure_.ball) > 1 ||
      travel_[y_axis] > 0) {
    return false;
  }
  Point to = start_ + travel_;
  const std::int64_t from = start_[y_axis];
  const std::int64_t lowest =
      std::min(to[y_axis], from - descent_for(figure_.step_height, ramp_for(run)));
  const std::int64_t floor = obstacles.floor_at(figure_, to, {from, lowest, figure_.step_height});
  to[y_axis] = floor >= lowest ? floor : to[y_axis];
  if (obstacles.holds(figure_, to)) {
    return false;
  }
  character_.blocker = {};
  character_.grounded = floor >= lowest;
  character_.velocity.y = character_.grounded ? 0 : character_.velocity.y;
  feet_ = in_world(to);
  return true;
}

bool Walk::take(const Obstacles& obstacles) {
  // A solid is landed on from any height, but a slope must be slid down.
  const std::int64_t way = std::max(run_of(travel_), obstacles.has_facets() ? slide_ : 0);
  const ActorId last_blocker = std::exchange(character_.blocker, {});
  Point left = travel_;
  for (std::int64_t steps = steps_for(way, figure_.ball); steps > 0; --steps) {
    // At a walk there is one step, and a division takes longer than the rest of it.
    const Point step = steps == 1 ? left : Point{left[0] / steps, left[1] / steps, left[2] / steps};
    const Outcome outcome = attempt(obstacles, step, true);
    if (outcome == Outcome::began_inside) [[unlikely]] {
      character_.blocker = last_blocker;
      return false;
    }
    if (outcome == Outcome::blocked) [[unlikely]] {
      recover(obstacles, step);
    }
    left = left - step;
  }
  feet_ = in_world(feet_);
  return true;
}

Walk::Outcome Walk::attempt(const Obstacles& obstacles, const Point& step, bool uses_steps) {
  constexpr int rounds = 8;
  const std::int64_t from = feet_[y_axis];
  const bool rises = step[y_axis] > 0;
  const std::int64_t ramp = ramp_for(run_of(step));
  const std::int64_t climb = uses_steps && !rises ? figure_.step_height : 0;
  const std::int64_t descent = uses_steps && !rises ? descent_for(climb, ramp) : 0;

  Point to = feet_ + step;
  Point sliding{character_.velocity.x.raw(), 0, character_.velocity.z.raw()};
  for (int round = 0; round < rounds; ++round) {
    const std::int64_t wanted = from + step[y_axis];
    const std::int64_t free = rises ? obstacles.ceiling_at(figure_, to, from, wanted) : wanted;
    const std::int64_t lowest = std::min(free, from - descent + (rises ? step[y_axis] : 0));
    const std::int64_t floor = obstacles.floor_at(figure_, to, {from, lowest, climb, ramp});
    to[y_axis] = floor >= lowest ? floor : free;

    const std::optional<Obstacles::Push> push = obstacles.deepest(figure_, to);
    if (!push) [[likely]] {
      const Point gone = to - start_;
      if (run_of(gone) > leeway_[x_axis] || size_of(gone[y_axis]) > leeway_[y_axis]) [[unlikely]] {
        return Outcome::blocked;
      }
      feet_ = to;
      character_.grounded = floor >= lowest && !rises;
      character_.velocity.x = Fixed::from_raw(sliding[x_axis]);
      character_.velocity.z = Fixed::from_raw(sliding[z_axis]);
      if (character_.grounded || free != wanted) {
        character_.velocity.y = 0;
      }
      return Outcome::moved;
    }
    if (round == 0 && feet_ == start_ && obstacles.deepest(figure_, feet_)) {
      return Outcome::began_inside;
    }
    character_.blocker = character_.blocker ? character_.blocker : push->actor;
    // Later pushes go a little too far, or a wall beside a sloping floor would take many.
    to = to + push->by + scaled(push->by, std::max(round - 1, 0) * unit / 2);
    // Any further, and it could be through something thin.
    if (push->by == Point{} || run_of(to - feet_) > 2 * figure_.ball / 3) {
      break;
    }
    sliding = slid_along(sliding, push->by);
  }
  return Outcome::blocked;
}

[[gnu::noinline]] void Walk::recover(const Obstacles& obstacles, const Point& step) {
  // There may be no headroom on a step, which is then a wall after all.
  if (attempt(obstacles, step, false) == Outcome::moved) {
    return;
  }
  const Fixed falling = character_.velocity.y;
  if (attempt(obstacles, level(step), false) != Outcome::moved) {
    character_.velocity = {};
  }
  character_.velocity.y = falling;
  if (attempt(obstacles, {0, step[y_axis], 0}, false) != Outcome::moved) {
    // It is wedged, as between two steep slopes, and so can at least jump.
    character_.grounded = step[y_axis] <= 0;
    character_.velocity.y = 0;
  }
}

}  // namespace reprise::detail
