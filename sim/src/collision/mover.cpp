// The character mover of engine rules 1. A stride goes along the ground first and then up or down.
//
// Along the ground it takes steps much shorter than the character's radius, and after each is
// pushed out of whatever it entered, which is what sliding is. A step that cannot be freed is
// taken back. So a character never ends in a wall, and none is thin enough to pass through.

#include <boost/container/small_vector.hpp>

#include "collision/stride.hpp"
#include "math/roots.hpp"

namespace reprise {
namespace detail {
namespace {

/// A push ends this far outside, so that its rounding cannot leave an overlap.
constexpr std::int64_t push_margin = 2;
constexpr int push_rounds = 4;

std::int64_t larger_size(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(std::max(magnitude(a), magnitude(b)));
}

/// From the solid's core to a point, along the ground. Within the core it is negative: the way
/// out. Only its order matters.
std::int64_t clearance(const Solid& solid, const Point& at) {
  const std::int64_t dx = solid.past_core(x_axis, at[x_axis]);
  const std::int64_t dz = solid.past_core(z_axis, at[z_axis]);
  if (dx != 0 || dz != 0) {
    return (dx * dx) + (dz * dz);
  }
  return -std::min({at[x_axis] - solid.core_low(x_axis), solid.core_high(x_axis) - at[x_axis],
                    at[z_axis] - solid.core_low(z_axis), solid.core_high(z_axis) - at[z_axis]});
}

}  // namespace

Stride::Stride(const Point& feet, Character& character, const Gait& gait, const MoveIntent& intent)
    : character_(character),
      feet_{feet[x_axis], feet[y_axis], feet[z_axis]},  // a wide copy would wait for the writes
      travel_(steer_character(character, gait, intent)),
      radius_(gait.radius),
      height_(gait.height),
      step_height_(gait.step_height) {}

Bounds Stride::reach() const {
  // What `advance` allows, summed over every step of the walk.
  const std::int64_t around =
      radius_ + (radius_ / 8) + (2 * larger_size(travel_[x_axis], travel_[z_axis])) + 64;
  const std::int64_t vertical = step_height_ + larger_size(travel_[y_axis], 0);
  // The limits on the tuning and on speed keep all this within 32 bits.
  const auto raw = [](std::int64_t value) { return static_cast<std::int32_t>(value); };
  const auto [x, y, z] = feet_;
  return {{raw(x - around), raw(y - vertical), raw(z - around)},
          {raw(x + around), raw(y + vertical + height_), raw(z + around)}};
}

Point Stride::take(std::span<const Solid> obstacles) {
  const Point start = feet_;
  const Vec3 velocity = character_.velocity;
  const std::int64_t climb = travel_[y_axis] > 0 ? 0 : step_height_;
  walk(obstacles, climb);
  if (!rise_or_fall(obstacles, climb)) {
    // There is no headroom on the step, so it is a wall after all.
    feet_ = start;
    character_.velocity = velocity;
    walk(obstacles, 0);
    rise_or_fall(obstacles, 0);
  }
  for (std::int64_t& coordinate : feet_) {
    coordinate = within_limit(coordinate, world_extent.raw());
  }
  return feet_;
}

void Stride::walk(std::span<const Solid> obstacles, std::int64_t climb) {
  character_.blocker = {};
  std::int64_t dx = travel_[x_axis];
  std::int64_t dz = travel_[z_axis];
  if (std::ranges::none_of(obstacles, [&](const Solid& solid) { return is_wall(solid, climb); })) {
    feet_[x_axis] += dx;
    feet_[z_axis] += dz;
    return;
  }
  const std::int64_t span = 3 * larger_size(dx, dz);
  for (std::int64_t steps = span < radius_ ? 1 : 1 + (span / radius_); steps > 0; --steps) {
    // At a walk there is one step, and a division takes longer than the rest of it.
    const std::int64_t step_x = steps == 1 ? dx : dx / steps;
    const std::int64_t step_z = steps == 1 ? dz : dz / steps;
    if (!advance(obstacles, climb, step_x, step_z)) {
      character_.velocity.x = 0;
      character_.velocity.z = 0;
      return;
    }
    dx -= step_x;
    dz -= step_z;
  }
}

bool Stride::advance(std::span<const Solid> obstacles, std::int64_t climb, std::int64_t dx,
                     std::int64_t dz) {
  // A little more than the step, so that one who starts inside something works free of it.
  const std::int64_t allowed = (3 * larger_size(dx, dz) / 2) + (radius_ / 8);
  Point to = {feet_[x_axis] + dx, feet_[y_axis], feet_[z_axis] + dz};
  for (int round = 0; round < push_rounds; ++round) {
    bool pushed = false;
    for (const Solid& solid : obstacles) {
      if (is_wall(solid, climb) && stands_over(solid, to)) {
        push_out(solid, to);
        for (const Axis axis : {x_axis, z_axis}) {
          to[axis] = std::clamp(to[axis], feet_[axis] - allowed, feet_[axis] + allowed);
        }
        pushed = true;
      }
    }
    if (!pushed) {
      feet_ = to;
      return true;
    }
  }
  for (const Solid& solid : obstacles) {
    if (is_wall(solid, climb) && stands_over(solid, to) &&
        clearance(solid, to) < clearance(solid, feet_)) {
      return false;
    }
  }
  feet_ = to;
  return true;
}

bool Stride::is_wall(const Solid& solid, std::int64_t climb) const {
  return solid.bounds.high[y_axis] > feet_[y_axis] + climb &&
         solid.bounds.low[y_axis] < feet_[y_axis] + height_;
}

bool Stride::stands_over(const Solid& solid, const Point& at) const {
  const std::int64_t dx = solid.past_core(x_axis, at[x_axis]);
  const std::int64_t dz = solid.past_core(z_axis, at[z_axis]);
  const std::int64_t apart = radius_ + solid.radius;
  return (dx * dx) + (dz * dz) < apart * apart;
}

void Stride::push_out(const Solid& solid, Point& at) {
  const std::int64_t apart = radius_ + solid.radius + push_margin;
  std::int64_t dx = solid.past_core(x_axis, at[x_axis]);
  std::int64_t dz = solid.past_core(z_axis, at[z_axis]);
  at[x_axis] -= dx;
  at[z_axis] -= dz;
  if (dx == 0 && dz == 0) {
    const std::int64_t way_out = -clearance(solid, at);
    if (solid.core_high(x_axis) - at[x_axis] == way_out) {
      dx = 1;
    } else if (at[x_axis] - solid.core_low(x_axis) == way_out) {
      dx = -1;
    } else {
      dz = solid.core_high(z_axis) - at[z_axis] == way_out ? 1 : -1;
    }
    at[x_axis] += dx * way_out;
    at[z_axis] += dz * way_out;
  }
  const std::int64_t distance = integer_sqrt(static_cast<std::uint64_t>((dx * dx) + (dz * dz)));
  at[x_axis] += dx * apart / distance;
  at[z_axis] += dz * apart / distance;

  const Vec3 outward =
      to_vector({dx * Fixed::raw_one / distance, 0, dz * Fixed::raw_one / distance});
  if (const Fixed inward = dot(character_.velocity, outward); inward < 0) {
    character_.velocity -= outward * inward;
  }
  character_.blocker = character_.blocker ? character_.blocker : solid.actor;
}

bool Stride::rise_or_fall(std::span<const Solid> obstacles, std::int64_t climb) {
  const std::int64_t feet = feet_[y_axis];
  std::int64_t floor = -2 * raw_extent;
  std::int64_t ceiling = 2 * raw_extent;
  for (const Solid& solid : obstacles) {
    if (!stands_over(solid, feet_)) {
      continue;
    }
    if (solid.bounds.high[y_axis] <= feet + climb) {
      floor = std::max<std::int64_t>(floor, solid.bounds.high[y_axis]);
    } else if (solid.bounds.low[y_axis] >= feet + height_) {
      ceiling = std::min<std::int64_t>(ceiling, solid.bounds.low[y_axis]);
    }
  }
  if (floor + height_ > ceiling) {
    return false;
  }
  // One who is on the ground keeps to it down a step, and does not sail off each stair.
  const std::int64_t descent = character_.grounded ? climb : 0;
  const std::int64_t wanted = feet + travel_[y_axis];
  character_.grounded = travel_[y_axis] <= 0 && std::min(wanted, feet - descent) <= floor;
  feet_[y_axis] = character_.grounded ? floor : std::min(wanted, ceiling - height_);
  if (character_.grounded || feet_[y_axis] != wanted) {
    character_.velocity.y = 0;
  }
  return true;
}

}  // namespace detail

void move_character(Vec3& feet, Character& character, const CharacterTuning& tuning,
                    const MoveIntent& intent, std::span<const Body> obstacles, int tick_rate) {
  detail::Stride stride(detail::to_place(feet), character,
                        detail::Gait(tuning, detail::PerTick(tick_rate)), intent);
  const detail::WideBounds reach(stride.reach());
  boost::container::small_vector<detail::Solid, 32> near;
  for (const Body& body : obstacles) {
    if (const detail::Solid solid = detail::to_solid(body); reach.touches(solid.bounds)) {
      near.push_back(solid);
    }
  }
  feet = detail::to_vector(stride.take({near.data(), near.size()}));
}

}  // namespace reprise
