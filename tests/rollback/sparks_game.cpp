#include "sparks_game.hpp"

namespace reprise::test {
namespace {

struct Ember : Actor {
  static constexpr std::string_view name = "Ember";

  void tick(World& world, ActorId self) const override {
    world.move(self, world.position(self) + Vec3{0, 0, 0.1_fx});
    if (world.position(self).z > 10) {
      world.destroy(self);
    }
  }
};

void claim(World& world) {
  world.each<const MoveIntent>([&](ActorId pawn, const MoveIntent& intent) {
    if (intent.has(Button::jump) && !std::exchange(world.state<SparkCount>().claimed, true)) {
      world.emit(Claimed{world.get<const Controller>(world.controller_of(pawn)).seat});
    }
  });
}

}  // namespace

Game sparks_game() {
  Game game("sparks");
  game.allow_rollback = true;
  game.bindings.move_and_look().digital(actions::jump, {"Space"});
  game.add_class<Ember>()
      .mode_state<SparkCount>()
      .system(claim)
      .send_event<Lit>()
      .send_event<Claimed>()
      .level("floor", [](World& world) { world.spawn_box({0, -0.5_fx, 0}, {400, 1, 400}); })
      .on_command<Light>([](World& world, SeatId seat, const Light& light) {
        world.spawn<Ember>({{light.x, 1, 0}});
        ++world.state<SparkCount>().lit;
        world.emit(Lit{seat, light.x});
      });
  return game;
}

}  // namespace reprise::test
