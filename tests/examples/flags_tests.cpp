// The manual's capture the flag, tested as its author would.

#include <reprise/level_file.hpp>
#include <reprise/testing.hpp>

#include "flags.hpp"
#include "support/catch.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace flags {
namespace {

/// Ada is red and Bob blue.
struct Field {
  ActorId banner_of(Team team) {
    ActorId found;
    world.each<const Flag, const Side>([&](ActorId banner, const Flag& /*flag*/, const Side& side) {
      found = side.team == team ? banner : found;
    });
    return found;
  }
  void put(ControllerId player, Vec3 place) {
    world.move(world.pawn_of(player), place);
    match.step();
  }

  TestMatch match{game(), {.settings = {{"return_time", "3"}, {"captures", "2"}}}};
  World& world = match.world();
  ControllerId ada = match.join(0, "Ada");
  ControllerId bob = match.join(1, "Bob");
  ActorId blue_flag = banner_of(Team::blue);
  Vec3 blue_base{0, 0, -12};
  Vec3 red_base{0, 0, 12};
};

test::Outcome run_flags(const test::Arguments& arguments) {
  auto options = test::reprise_with(arguments);
  options.arguments.front() = REPRISE_FLAGS;
  return test::run_program(options);
}

}  // namespace

TEST_CASE_METHOD(Field, "a tagged carrier drops the flag, which goes home when its time is up") {
  put(ada, blue_base);
  put(ada, {5, 0, -5});
  put(bob, {5, 0, -6});
  CHECK_FALSE(world.pawn_of(ada));
  CHECK(match.step(2900ms).events<ActorSpawned>().size() == 1);
  CHECK(world.position(blue_flag) == Vec3{5, 0, -5});
  match.step(200ms);
  CHECK(world.position(blue_flag) == blue_base);
}

TEST_CASE_METHOD(Field, "a flag that is carried over the edge goes home at once") {
  put(ada, blue_base);
  put(ada, {40, 0, -5});
  match.step(1s);
  CHECK(world.position(blue_flag) == blue_base);
}

TEST_CASE_METHOD(Field, "a team-mate who picks a dropped flag up keeps it, and the team wins") {
  const ControllerId cyd = match.join(2, "Cyd");
  put(ada, blue_base);
  put(ada, {5, 0, -5});
  match.send({SeatChange::Verb::leave, 0}).step(1s);
  put(cyd, {5, 0, -5});
  match.step(5s);
  CHECK(world.get<const Flag>(blue_flag).carrier == world.pawn_of(cyd));
  put(cyd, red_base);
  CHECK(match.events<Captured>().at(0).by == Team::red);
  CHECK_FALSE(match.simulation().over());

  const ControllerId dee = match.join(0, "Dee");
  match.join(3, "Eve");
  const ControllerId fay = match.join(4, "Fay");
  put(cyd, blue_base);
  put(cyd, red_base);
  CHECK(match.simulation().over());
  for (const ControllerId player : {bob, cyd, dee, fay}) {
    CHECK(world.get<PlayerState>(player).won == (player != bob));
  }
}

TEST_CASE_METHOD(Field, "a crouching runner is sent only to its own team") {
  match.join(2, "Cyd");
  const ActorId runner = world.pawn_of(ada);
  CHECK(match.sees(1, runner));
  match.down(0, "KeyC").step();
  CHECK(match.sees(2, runner));
  CHECK_FALSE(match.sees(1, runner));
  CHECK_FALSE(match.sees<Transform>(no_seat, runner));
}

TEST_CASE("a test can play a level file in place of the game's own") {
  const test::TempFolder folder;
  const std::string path = folder.write("bare.toml", "[[actor]]\nclass = 'Box'\n");
  TestMatch match(game(), {.levels = {read_level(path)}});
  CHECK(match.world().level() == "bare");
  CHECK_THROWS_WITH(match.join(0), test::contains("needs a SpawnPoint"));
}

TEST_CASE("the example's brain and AI play a match that verifies, and a setting breaks it") {
  const test::TempFolder folder;
  const JsonValue played = run_flags({"run", "--brain", "thief", "--bots", "3", "--ticks", "20000",
                                      "--out", folder / "match.rpl", "--json"})
                               .expect(0)
                               .json();
  CHECK(played["result"]["winners"].size() == 2);
  run_flags({"verify", folder.path()}).expect(0);
  run_flags({"check", folder.path()}).expect(0);
  run_flags({"verify", folder.path(), "--set", "Return-Time=1"}).expect(1);
}

}  // namespace flags
