// What a game makes of a place or an actor that a player names.

#include "reprise/pointing.hpp"
#include "stub_game.hpp"

namespace reprise::test {
namespace {

struct Errand {
  Pointing goal;
  List<Pointing, 2> then;
};
REPRISE_COMPONENT(Errand, goal, then)

/// Seat 0 is shown nothing east of the origin, and seat 1 only what it is. Nobody has a pawn.
struct FoggyMode : GameMode {
  using Pawn = void;

  bool visible(const World& world, SeatId seat, EntityId entity,
               ComponentType component) const override {
    const bool fogged = seat == 0 ? component.is<Entity>() : seat == 1 && component.is<Transform>();
    return !fogged || world.position(ActorId{entity}).x <= 0;
  }
};

Game foggy_game() {
  Game game("fog");
  return game.components<Errand>().mode<FoggyMode>();
}

struct FoggyField {
  TestMatch match{foggy_game()};
  World& world = match.world();
  ControllerId player = match.join(0);
  ActorId west = world.spawn({{-5, 0, 0}});
  ActorId east = world.spawn({{5, 0, 0}});
};

}  // namespace

TEST_CASE_METHOD(FoggyField, "a seat sees an actor only if it is shown what and where it is") {
  match.join(1);
  match.join(2);
  CHECK(world.sees(0, west));
  CHECK_FALSE(world.sees(0, east));
  CHECK_FALSE(world.sees(1, east));
  CHECK(world.sees(2, east));
  CHECK(world.sees(no_seat, east));
}

TEST_CASE_METHOD(FoggyField, "no seat sees what is not a living actor, and an empty seat nothing") {
  CHECK_FALSE(world.sees(0, {}));
  CHECK_FALSE(world.sees(0, ActorId{{UINT32_MAX}}));
  CHECK_FALSE(world.sees(0, ActorId{{player.value}}));
  CHECK_FALSE(world.sees(3, west));
  CHECK_FALSE(world.sees(60'000, west));
  world.destroy(west);
  CHECK_FALSE(world.sees(0, west));
  CHECK_FALSE(match.step().world().sees(0, west));
}

TEST_CASE_METHOD(FoggyField, "checking a pointing drops a hidden actor and bounds a wild point") {
  const Pointing honest{{-5, 0, 1}, west};
  CHECK(honest.checked(world, 0) == honest);
  const Pointing wild{{Fixed::from_raw(INT64_MIN), 2, Fixed::from_raw(INT64_MAX)}, east};
  CHECK(wild.checked(world, 0) == Pointing{{-world_extent, 2, world_extent}, {}});
}

TEST_CASE_METHOD(FoggyField, "a pointing is a described field of other state") {
  const Pointing goal{{1, 2, 3}, east};
  world.set(west, Errand{goal, {goal}});
  match.simulation().load(match.step().simulation().image());
  CHECK(world.get<Errand>(west).then[0] == goal);
  CHECK(read_field(match.simulation(), "Errand", west, "goal.actor") == east.value);
}

}  // namespace reprise::test
