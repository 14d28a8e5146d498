// A game's own test, built with the simulation and nothing else.

#include <reprise/testing.hpp>

int main() {
  reprise::Game game("walk");
  game.bindings.move_and_look();
  game.level("floor", [](reprise::World& world) { world.spawn_box({0, -1, 0}, {100, 2, 100}); });

  reprise::TestMatch match(game);
  const reprise::ActorId pawn = match.world().pawn_of(match.join(0));
  match.down(0, "KeyW").step(60);
  return match.world().position(pawn).z < -3 ? 0 : 1;
}
