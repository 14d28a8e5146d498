#include "game/user_text.hpp"
#include "reprise/reprise.hpp"
#include "reprise/testing.hpp"
#include "support/catch.hpp"

namespace reprise::test {
namespace {

struct HandicapMode : GameMode {
  void player_added(World& world, ControllerId player) const override {
    const User& user = user_at(world, world.get<Controller>(player).seat);
    world.get<PlayerState>(player).score =
        static_cast<std::int32_t>(user.number("handicap").value_or(-1).round());
  }
};

Game handicap_game() {
  Game game("handicap");
  game.bindings.move_and_look();
  return keep_users(game.mode<HandicapMode>());
}

}  // namespace

TEST_CASE("A game knows a seat's user as it joins, and forgets it once it has left") {
  TestMatch match(handicap_game());
  const ControllerId ada =
      match.join_as(1, "Ada", "id=ada team=4 loadout=[{name=handicap value=3}]");
  CHECK(match.world().get<PlayerState>(ada).score == 3);
  CHECK(user_at(match.world(), 1).id.view() == "ada");
  CHECK(match.simulation().game().team_of(match.world(), 1) == 4);
  CHECK(user_at(match.world(), no_seat) == User());

  Simulation loaded(match.simulation().game(), {});
  loaded.load(match.simulation().image());
  CHECK(user_at(loaded.world(), 1) == user_at(match.world(), 1));

  match.send({SeatChange::Verb::leave, 1, ""}).step();
  CHECK(match.world().get<PlayerState>(match.join(1)).score == -1);
}

TEST_CASE("Users change nothing in a game that does not keep them") {
  Game game("plain");
  game.bindings.move_and_look();
  TestMatch with(game);
  TestMatch without(game);
  with.join_as(0, "Ada", "id=ada");
  without.join(0, "Ada");
  CHECK(with.simulation().hash() == without.simulation().hash());
  CHECK_THROWS_WITH(user_at(with.world(), 0), contains("keep_users"));
}

TEST_CASE("A user reads back from its text, whatever its id and its loadout hold") {
  const std::string_view odd =
      GENERATE("null", "a b", "\"'\\", "#1", "{x=[1,2]}", " Zo\u00eb ", "-");
  const User user{odd, 0, {{odd, odd}, {"empty", ""}}};
  CHECK(read_user(spell_user(user)) == user);
  CHECK_THROWS_WITH(read_user("id=ada taem=1"), contains("did you mean 'team'"));
}

}  // namespace reprise::test
