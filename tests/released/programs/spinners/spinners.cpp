// A game for the release, whose components are those of own_names.hpp.

#include "../own_names.hpp"

struct Spinner : Actor {
  static constexpr std::string_view name = "Spinner";

  void construct(World& world, ActorId self) const override {
    world.set(self, Quaternion{});
    world.set(self, Path{});
    world.set(self, RigidBody{2, {1, 0, 0}});
  }

  void tick(World& world, ActorId self) const override {
    RigidBody& body = world.get<RigidBody>(self);
    body.momentum = cross(body.momentum, Vec3{0, 1, 0});
    world.get<Quaternion>(self).axis += body.momentum / body.mass;
    const int steps = ++world.get<Path>(self).steps;
    for (const ControllerId player : world.players()) {
      world.get<PlayerState>(player).score = steps;
    }
  }
};

int main(int argc, char** argv) {
  Game game("spinners");
  game.bindings.move_and_look();
  game.components<Quaternion, Path, RigidBody>().add_class<Spinner>();
  game.level("floor", [](World& world) {
    world.spawn_box({0, -1, 0}, {100, 2, 100});
    world.spawn<Spinner>({{0, 5, 0}});
  });
  return reprise::main(argc, argv, {game});
}
