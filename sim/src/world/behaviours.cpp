// What the built-in classes do, and what a mode does unless it says otherwise.

#include "reprise/world.hpp"

namespace reprise {

void Walker::construct(World& world, ActorId self) const { world.make_character(self); }

void Box::construct(World& world, ActorId self) const {
  world.set(self, Collider{Shape::box({1, 1, 1})});
}

void SpawnPoint::construct(World& world, ActorId self) const { world.set(self, Tags{{"spawn"}}); }

void GameMode::begin_play(World& world) const { world.set_phase(Phase::playing); }

void GameMode::seat_joined(World& world, SeatId seat) const {
  if (!world.player_at(seat)) {
    world.add_player(seat);
  }
}

void GameMode::add_bots(World& world, int count) const {
  for (int i = 0; i < count; ++i) {
    world.add_bot();
  }
}

Transform GameMode::spawn_point(World& world, ControllerId player) const {
  constexpr std::uint32_t row_length = 1000;
  const auto* state = world.find<const PlayerState>(player);
  const std::uint32_t index = state == nullptr ? 0 : state->index;
  const Found<ActorId> points = world.by_tag("spawn");
  if (points.empty()) {
    return {{2 * (index % row_length), 0, 2 * (index / row_length)}};
  }
  return world.get<Transform>(points[index % points.size()]);
}

}  // namespace reprise
