// The cost of a new match of `arena`, of a tick with its hash, and of saving and restoring the
// state.

#include <benchmark/benchmark.h>

#include <cstring>

#include "reprise/games.hpp"
#include "reprise/simulation.hpp"

namespace reprise {
namespace {

const Game arena_game = games::arena();

/// AI players at 16 for each 32 by 32 metres, five seconds into an endless fight.
Simulation fight_of(std::int64_t players) {
  MatchSetup setup;
  setup.bots = static_cast<std::uint32_t>(players);
  setup.settings = {{"size", to_string(8 * sqrt(players))},
                    {"warmup", "0"},
                    {"score_limit", "0"},
                    {"time_limit", "0"}};
  Simulation match(arena_game, setup);
  while (match.ticks() < 300) {
    match.step({});
  }
  return match;
}

void new_match(benchmark::State& state) {
  MatchSetup setup;
  setup.bots = static_cast<std::uint32_t>(state.range(0));
  for ([[maybe_unused]] auto round : state) {
    ++setup.seed;
    const Simulation match(arena_game, setup);
    benchmark::DoNotOptimize(&match);
  }
}
BENCHMARK(new_match)->Arg(0)->Arg(16)->Arg(1000)->Arg(20000)->Unit(benchmark::kMicrosecond);

void tick_and_hash(benchmark::State& state) {
  Simulation match = fight_of(state.range(0));
  for ([[maybe_unused]] auto round : state) {
    match.step({});
    benchmark::DoNotOptimize(match.hash());
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}
BENCHMARK(tick_and_hash)->Arg(16)->Arg(1000)->Arg(10000)->Unit(benchmark::kMicrosecond);

/// One snapshot takes two ticks in turn that are an eighth of a second apart.
void snapshot_save(benchmark::State& state) {
  std::array matches{fight_of(16), fight_of(16)};
  Snapshot snapshot;
  matches[0].save(snapshot);
  matches[1].restore(snapshot);
  for (int tick = 0; tick < 8; ++tick) {
    matches[1].step({});
  }
  std::size_t turn = 0;
  for ([[maybe_unused]] auto round : state) {
    matches[turn++ % 2].save(snapshot);
    benchmark::ClobberMemory();
  }
  state.counters["bytes"] = static_cast<double>(snapshot.size());
}
BENCHMARK(snapshot_save);

/// Goes back and forth between two ticks that are an eighth of a second apart.
void snapshot_restore(benchmark::State& state) {
  Simulation match = fight_of(16);
  std::array<Snapshot, 2> snapshots;
  match.save(snapshots[0]);
  for (int tick = 0; tick < 8; ++tick) {
    match.step({});
  }
  match.save(snapshots[1]);
  std::size_t turn = 0;
  for ([[maybe_unused]] auto round : state) {
    match.restore(snapshots[turn++ % 2]);
    benchmark::ClobberMemory();
  }
}
BENCHMARK(snapshot_restore);

void snapshot_memcpy(benchmark::State& state) {
  Snapshot snapshot;
  fight_of(16).save(snapshot);
  const std::vector<std::byte> from(snapshot.size());
  std::vector<std::byte> to(snapshot.size());
  for ([[maybe_unused]] auto round : state) {
    std::memcpy(to.data(), from.data(), from.size());
    benchmark::DoNotOptimize(to.data());
    benchmark::ClobberMemory();
  }
}
BENCHMARK(snapshot_memcpy);

}  // namespace
}  // namespace reprise
