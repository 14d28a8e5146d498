#include "blast.hpp"

#include <reprise/reprise.hpp>

namespace reprise::test {
namespace {

struct Hull {
  std::int32_t points = 100;
};
REPRISE_COMPONENT(Hull, points)

struct Blast {};
REPRISE_EVENT(Blast)

struct Damaged {
  ActorId barrel;
  std::int32_t points = 0;
};
REPRISE_EVENT(Damaged, barrel, points)

struct Rebuild {
  Vec3 position;
};
REPRISE_EVENT(Rebuild, position)

struct Barrel : Box {
  static constexpr std::string_view name = "Barrel";
  void construct(World& world, ActorId self) const override {
    Box::construct(world, self);
    world.set<Hull>(self);
  }
};

struct Demolition : GameMode {
  using Pawn = void;

  void begin_play(World& world) const override {
    GameMode::begin_play(world);
    world.every(Ticks{5}, Blast{});
  }

  void on(World& world, Blast /*blast*/) const {
    for (const ActorId barrel : world.overlap({}, Shape{.radius = 10})) {
      // The two draws are two statements, since compilers order operands differently.
      const std::int32_t first = world.random().integer(1, 20);
      world.emit(Damaged{barrel, (2 * first) - world.random().integer(0, 1)});
    }
    for (const RayHit& hit : world.raycast_all({{-20, 0, 0}, {1, 0, 0}, 40})) {
      world.emit(Damaged{hit.actor, world.random().integer(1, 9)});
    }
  }

  void on(World& world, Damaged damage) const {
    if (!world.alive(damage.barrel)) {
      return;
    }
    Hull& hull = world.get<Hull>(damage.barrel);
    hull.points -= damage.points;
    if (hull.points <= 0) {
      world.after(Ticks{3}, Rebuild{world.position(damage.barrel)});
      world.destroy(damage.barrel);
    }
  }

  void on(World& world, Rebuild rebuild) const { world.spawn<Barrel>({rebuild.position}); }
};

void stack_barrels(World& world) {
  for (int i = 0; i < 100; ++i) {
    world.spawn<Barrel>({forward(Angle::from_degrees(90 * (i % 4))) * 5});
  }
}

}  // namespace

Game blast_game() {
  Game game("blast");
  game.bindings.move_and_look();
  game.components<Hull>().add_class<Barrel>().level("depot", stack_barrels);
  game.mode<Demolition, Blast, Damaged, Rebuild>();
  return game;
}

}  // namespace reprise::test
