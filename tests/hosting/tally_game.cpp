#include "tally_game.hpp"

#include "reprise/reprise.hpp"

namespace reprise::test {
namespace {

constexpr Action tally_action{"tally"};

struct Tallier : PlayerController {
  static constexpr std::string_view name = "Tallier";

  void tick(World& world, ControllerId self, Input& input) const override {
    while (input.pressed(tally_action)) {
      ++world.get<PlayerState>(self).score;
    }
  }
};

struct TallyMode : GameMode {
  using Player = Tallier;

  void command(World& world, SeatId /*seat*/, std::string_view text) const override {
    if (text == "throw") {
      throw std::runtime_error("the treasure is under the stairs");
    }
    if (text == "finish") {
      world.finish();
    }
  }
};

void shout(World& world, SeatId seat, const Shout& order) {
  for (int echo = 0; echo < order.echoes; ++echo) {
    world.emit(Echo{seat, order.number, order.reach});
  }
  world.emit(Spark{order.number});
}

Game::To hearers(const World& /*world*/, const Echo& echo) {
  if (echo.reach == Shout::Reach::all) {
    return Game::To::all();
  }
  return echo.reach == Shout::Reach::self ? Game::To::seat(echo.seat)
                                          : Game::To::team(echo.seat % 2);
}

Game make_tally() {
  Game game("tally");
  game.bindings.move_and_look().digital(tally_action, {"Space"});
  game.mode<TallyMode>().on_command<Shout>(shout);
  game.send_event<Echo>(hearers).send_event<Spark>(Game::Delivery::droppable);
  game.team_of = [](const World& /*world*/, SeatId seat) { return seat % 2; };
  game.level("floor", [](World& world) { world.spawn_box({0, -1, 0}, {200, 2, 200}); });
  return game;
}

}  // namespace

std::span<const Game> tally_games() {
  static const Game game = make_tally();
  return {&game, 1};
}

}  // namespace reprise::test
