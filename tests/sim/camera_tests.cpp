#include "stub_game.hpp"

namespace reprise::test {
namespace {

struct Studio {
  View view() const { return view_of(world, player).value(); }
  View follow(Fixed seconds) { return director.update(world, player, seconds); }
  void show(const Shot& shot) { world.set(player, CameraChannel{{shot}}); }

  TestMatch match{walking_game()};
  World& world = match.world();
  ControllerId player = match.join(0);
  ActorId pawn = world.pawn_of(player);
  Director director;
};

}  // namespace

TEST_CASE_METHOD(Studio, "first person looks from the eye along the aim") {
  show(first_person());
  match.send(0, InputEvent::aim(30_deg, -10_deg)).step();
  CHECK(view().position == Vec3{0, 1.65_fx, 0});
  CHECK((view().yaw == 30_deg && view().pitch == -10_deg));
}

TEST_CASE_METHOD(Studio, "third person orbits by the aim and not by the pawn's facing, damped") {
  show(third_person());
  world.get<Steer>(player).aim.yaw = 90_deg;
  CHECK(world.get<Transform>(pawn).yaw == 0_deg);
  CHECK(view().position == Vec3{4, 1.4_fx, 0});
  follow(0);
  world.move(pawn, {0, 0, -2});
  CHECK(view().position.z == -2);
  CHECK(near(follow(0.1_fx).position.z, -1));
}

TEST_CASE_METHOD(Studio, "a rig can follow behind a vehicle's own facing") {
  Shot chase = third_person();
  chase.steering = Steering::facing;
  chase.target = world.spawn({{10, 0, 0}, 180_deg});
  show(chase);
  CHECK(view().position == Vec3{10, 1.4_fx, -4});
}

TEST_CASE_METHOD(Studio, "the shot of highest priority shows, and the director blends to it") {
  show(first_person());
  follow(0);
  Shot urgent = third_person();
  urgent.priority = 5;
  world.set(player, CameraChannel{{urgent, first_person()}});
  CHECK(view().position.z == 4);
  CHECK(near(follow(urgent.blend / 2).position.z, 2));
  CHECK(follow(urgent.blend).position.z == 4);
}

TEST_CASE_METHOD(Studio, "a change of pawn retargets the shots, and no view changes the match") {
  world.possess(player, world.spawn({{7, 0, 0}}));
  const std::uint64_t hash = match.step().simulation().hash();
  CHECK(view().position.x == 7);
  CHECK(follow(1).position.x == 7);
  CHECK(match.simulation().hash() == hash);
  world.unpossess(player);
  match.step();
  CHECK_FALSE(view_of(world, player));
  CHECK(follow(1).position.x == 7);
}

TEST_CASE_METHOD(Studio,
                 "only what the game names pulls a camera in, and no nearer than half a metre") {
  const ActorId wall = world.spawn_box({0, 2, 2.5_fx}, {9, 4, 1});
  show(third_person());
  CHECK(view().position.z == 4);
  show(third_person(channel::scenery));
  CHECK(near(view().position.z, 1.8_fx));
  world.move(wall, {0, 2, 0.9_fx});
  CHECK(view().position.z == 0.5_fx);
  world.destroy(wall);
  CHECK(view().position.z == 4);
}

TEST_CASE("two seats are stacked, three or four take quarters, and more is an error") {
  constexpr Fixed half = 0.5_fx;
  const SeatId seats[] = {5, 2, 7, 9, 11};
  CHECK(SplitScreen({seats, 1}).viewport(5) == Viewport{});
  SplitScreen two({seats, 2});
  CHECK(two.viewport(2) == Viewport{0, 0, 1, half});
  CHECK(two.viewport(5) == Viewport{0, half, 1, half});
  two.order = {5, 2};
  CHECK(two.viewport(5) == Viewport{0, 0, 1, half});
  CHECK(SplitScreen({seats, 3}).viewport(7) == Viewport{0, half, half, half});
  CHECK(SplitScreen({seats, 4}).viewport(9) == Viewport{half, half, half, half});
  CHECK_THROWS_WITH(SplitScreen(seats), contains("at most 4"));
}

}  // namespace reprise::test
