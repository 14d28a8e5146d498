// Piles of rigid bodies, as baselines/jolt_baseline.cpp has them, and matches of kickoff.

#include <benchmark/benchmark.h>

#include "reprise/games.hpp"
#include "reprise/testing.hpp"
#include "support/piles.hpp"

namespace reprise::test {
namespace {

constexpr int pile_ticks = 600;

TestMatch pile_of(const benchmark::State& state) {
  TestMatch match(physics_game());
  build_pile(match.world(), static_cast<int>(state.range(0)));
  return match;
}

void pile_step(benchmark::State& state) {
  TestMatch match = pile_of(state);
  for ([[maybe_unused]] auto tick : state) {
    match.simulation().step({});
    benchmark::DoNotOptimize(match.simulation().hash());
  }
}
BENCHMARK(pile_step)->Arg(100)->Arg(1000)->Iterations(pile_ticks);

/// Between two states that differ in every body, so that no copy is spared.
void pile_restore_and_save(benchmark::State& state) {
  TestMatch match = pile_of(state);
  Simulation& simulation = match.step(pile_ticks).simulation();
  std::array<Snapshot, 2> states;
  for (Snapshot& snapshot : states) {
    simulation.step({});
    simulation.save(snapshot);
  }
  Snapshot copy;
  std::size_t turn = 0;
  for ([[maybe_unused]] auto round : state) {
    simulation.restore(states[turn++ % 2]);
    simulation.save(copy);
  }
}
BENCHMARK(pile_restore_and_save)->Arg(100)->Arg(1000);

void kickoff_tick(benchmark::State& state) {
  const Game game = games::kickoff();
  Simulation simulation(
      game, {.seed = 1, .bots = 4, .settings = {{"time_limit", "100000"}, {"warmup", "0"}}});
  for ([[maybe_unused]] auto tick : state) {
    simulation.step({});
    benchmark::DoNotOptimize(simulation.hash());
  }
}
BENCHMARK(kickoff_tick);

}  // namespace
}  // namespace reprise::test
