#include "reprise/games.hpp"
#include "stub_game.hpp"

namespace reprise::test {
namespace {

Fixed paddle_z(TestMatch& match, std::size_t player) {
  return match.world().position(match.world().pawn_of(match.world().players()[player])).z;
}

void play_out(TestMatch& match) {
  while (!match.simulation().over() && match.world().tick() < 30000) {
    match.step();
  }
}

}  // namespace

TEST_CASE("two players share one seat, each with a pair of actions") {
  TestMatch match(games::paddles(), with({{"shared", "true"}}));
  match.join(0);
  match.down(0, "KeyW").send(0, InputEvent::set(Name("p2-down"), 1)).step(15);
  CHECK(near(paddle_z(match, 0), -2));
  CHECK(near(paddle_z(match, 1), 2));
  match.step(60);
  CHECK(paddle_z(match, 0) == -4);
  CHECK(match.simulation().game().bindings.touch_layout() == "dual-vertical");
}

TEST_CASE(
    "a lone player meets an AI on the same pawn class, and the last life lost ends the match") {
  TestMatch match(games::paddles());
  World& world = match.world();
  const ControllerId player = match.join(0, "Ada");
  CHECK(read_field(match.simulation(), "Lives", player, "left") == 3);
  match.down(0, "KeyW");
  play_out(match);
  CHECK(world.phase() == Phase::over);
  CHECK(read_field(match.simulation(), "Lives", player, "left") == 0);
  CHECK(world.get<Entity>(world.pawn_of(world.players().at(1))).type ==
        world.get<Entity>(world.pawn_of(player)).type);
  CHECK(match.simulation().result().standings[0] == Standing{1, std::nullopt, "Bot 2", 3, true});
}

TEST_CASE("two AIs return the ball and come to a result") {
  TestMatch match(games::paddles(), with({}, 2, GENERATE(1U, 2U)));
  play_out(match);
  CHECK(match.simulation().result().standings[0].won);
  CHECK(match.world().tick() > 1200);
}

TEST_CASE("a second person takes the AI's side, and a forfeit gives the match to the other") {
  TestMatch match(games::paddles());
  match.join(0, "Ada");
  match.step(70).join(1, "Bob");
  match.send({SeatChange::Verb::forfeit, 0, "hung"}).step();
  CHECK(match.simulation().result() ==
        MatchResult{true, {{1, 1, "Bob", 0, true}, {0, 0, "Ada", 0, false, true}}});
}

}  // namespace reprise::test
