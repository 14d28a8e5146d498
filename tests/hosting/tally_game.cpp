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

Game make_tally() {
  Game game("tally");
  game.bindings.move_and_look().digital(tally_action, {"Space"});
  game.mode<TallyMode>();
  game.level("floor", [](World& world) { world.spawn_box({0, -1, 0}, {200, 2, 200}); });
  return game;
}

}  // namespace

std::span<const Game> tally_games() {
  static const Game game = make_tally();
  return {&game, 1};
}

}  // namespace reprise::test
