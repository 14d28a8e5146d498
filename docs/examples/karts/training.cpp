// What a learner in Python sees of a race, and what it earns.

#include <reprise/reprise.hpp>
#include <reprise/training.hpp>

#include "karts.hpp"

namespace karts {
namespace {

using namespace reprise;

float real(Fixed number) { return static_cast<float>(number.raw()) / Fixed::raw_one; }

/// How far ahead and to the right the nearest coin lies, in tens of metres.
void observe(const Replica& state, SeatId seat, std::span<float> numbers) {
  const std::optional<PlayerView> self = state.player(seat);
  if (!self || !self->transform) {
    return;
  }
  std::optional<Vec3> nearest;
  state.each<Entity, Transform>([&](ActorId /*id*/, const Entity& entity, const Transform& place) {
    const Vec3 way = place.position - self->transform->position;
    if (entity.type == Name("Coin") && (!nearest || length(way) < length(*nearest))) {
      nearest = way;
    }
  });
  numbers[0] = real(dot(nearest.value_or(Vec3{}), forward(self->transform->yaw))) / 10;
  numbers[1] = real(dot(nearest.value_or(Vec3{}), right(self->transform->yaw))) / 10;
}

}  // namespace

Training make_training() {
  // A point for each coin, less a little for each tick.
  const auto reward = [coins = 0](const Simulation& match, SeatId seat) mutable {
    const World& world = match.world();
    const int before = std::exchange(coins, world.get<PlayerState>(world.player_at(seat)).score);
    return static_cast<float>(coins - before) - 0.001F;
  };
  return {.game = make_game(), .observation_size = 2, .observe = observe, .reward = reward};
}

}  // namespace karts
