#pragma once

// A short, busy match for fuzzers to spoil. Its bytes are a better start than any that a fuzzer
// could find, so an input is a list of changes to them.

#include <reprise/games.hpp>

#include "changes.hpp"
#include "checks/random_input.hpp"
#include "file/writer.hpp"

namespace reprise::test {

inline const std::vector<Game>& bundled_games() {
  static const std::vector<Game> all{games::arena(), games::paddles(), games::kickoff()};
  return all;
}

inline Simulation sample_match(const Game& game, Tick ticks, Bytes& replay) {
  MatchSetup setup{.seed = 1, .bots = 1};
  if (game.name == "arena") {
    setup.settings = {{"warmup", "0"}, {"size", "12"}};
  }
  if (game.name == "kickoff") {
    setup.settings = {{"warmup", "0"}};
  }
  Simulation simulation(game, setup);
  ReplayWriter writer(simulation, [&](ByteView bytes) { ByteWriter(replay).bytes(bytes); },
                      {.live = true});
  RandomInput input(setup.seed, 2);
  for (TickRecord record; simulation.ticks() < ticks; record.clear()) {
    input.next(simulation, record);
    writer.step(simulation, record);
  }
  writer.finish(simulation);
  return simulation;
}

}  // namespace reprise::test
