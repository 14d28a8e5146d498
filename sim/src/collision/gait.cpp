#include "collision/gait.hpp"

namespace reprise::detail {
namespace {

constexpr Fixed top_speed = 1000;

Fixed wanted_speed(const Gait& gait, const MoveIntent& intent) {
  if (intent.has(Button::crouch)) {
    return gait.crouch_speed;
  }
  return intent.has(Button::sprint) ? gait.sprint_speed : gait.walk_speed;
}

/// Counts down both graces, and tells whether a jump starts now.
bool starts_jump(Character& character, const MoveIntent& intent, int window) {
  const bool held = intent.has(Button::jump);
  if (!held && character.jump_ticks == 0 && character.grounded) [[likely]] {
    character.jump_held = false;
    character.ledge_ticks = static_cast<std::uint8_t>(window - 1);
    return false;
  }
  const int jump = held && !character.jump_held ? window : character.jump_ticks;
  const int ledge = character.grounded ? window : character.ledge_ticks;
  const bool jumps = jump > 0 && ledge > 0;
  character.jump_held = held;
  character.jump_ticks = static_cast<std::uint8_t>(jumps ? 0 : std::max(jump - 1, 0));
  character.ledge_ticks = static_cast<std::uint8_t>(jumps ? 0 : std::max(ledge - 1, 0));
  return jumps;
}

}  // namespace

Gait::Gait(const CharacterTuning& tuning, const PerTick& rate)
    : per_tick(rate),
      radius(clamp(tuning.radius, 0.05_fx, 64).raw()),
      height(clamp(tuning.height, 0.1_fx, 256).raw()),
      step_height(clamp(tuning.step_height, 0, 256).raw()),
      walk_speed(tuning.walk_speed),
      sprint_speed(tuning.sprint_speed),
      crouch_speed(tuning.crouch_speed),
      jump_speed(tuning.jump_speed),
      ground_change(rate(tuning.acceleration)),
      air_change(rate(tuning.air_acceleration)),
      fall(rate(tuning.gravity)),
      grace_window(
          static_cast<int>(std::clamp<std::int64_t>((tuning.grace * rate.rate()).round(), 0, 254)) +
          1) {}

Point steer_character(Character& character, const Gait& gait, const MoveIntent& intent) {
  Vec3 velocity = character.velocity;
  const Vec3 wanted = intent.world_direction() * wanted_speed(gait, intent);
  const Vec2 change = clamp_length({wanted.x - velocity.x, wanted.z - velocity.z},
                                   character.grounded ? gait.ground_change : gait.air_change);
  if (starts_jump(character, intent, gait.grace_window)) {
    velocity.y = gait.jump_speed;
  }
  const auto limited = [](Fixed speed) {
    return Fixed::from_raw(within_limit(speed.raw(), top_speed.raw()));
  };
  const Fixed rising = limited(velocity.y);
  velocity = {limited(velocity.x + change.x), limited(rising - gait.fall),
              limited(velocity.z + change.y)};
  character.velocity = velocity;
  // The mean of the two vertical speeds gives the same arc at every tick rate.
  return {gait.per_tick(velocity.x).raw(), gait.per_tick(rising + velocity.y).raw() / 2,
          gait.per_tick(velocity.z).raw()};
}

}  // namespace reprise::detail
