// What one round of snapshots costs the server, without the ticks between them.

#include <benchmark/benchmark.h>

#include <chrono>

#include "replication/replicator.hpp"
#include "reprise/games.hpp"
#include "reprise/testing.hpp"

namespace reprise {
namespace {

/// The arguments are the number of AI players, the floor's side, and the number of clients.
void encode_snapshots(benchmark::State& state) {
  TestMatch match(games::arena(), {.bots = static_cast<std::uint32_t>(state.range(0)),
                                   .settings = {{"size", std::to_string(state.range(1))},
                                                {"seats", "64"},
                                                {"warmup", "0"},
                                                {"score_limit", "0"},
                                                {"time_limit", "0"}}});
  std::vector<Feed> feeds;
  for (std::int64_t client = 0; client < state.range(2); ++client) {
    const auto seat = static_cast<SeatId>(client);
    match.join(seat);
    match.down(seat, "KeyW").send(seat, InputEvent::axis(control("RightStickX"), 0.5_fx));
    feeds.emplace_back(std::vector{seat});
  }
  Replicator replicator(match.simulation());
  std::size_t bytes = 0;
  for ([[maybe_unused]] const auto round : state) {
    match.step(3);
    const auto start = std::chrono::steady_clock::now();
    for (Feed& feed : feeds) {
      bytes += replicator.encode(feed).payload.size();
    }
    state.SetIterationTime(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  state.counters["payload_bytes"] = {static_cast<double>(bytes) / static_cast<double>(feeds.size()),
                                     benchmark::Counter::kAvgIterations};
}
BENCHMARK(encode_snapshots)
    ->ArgNames({"bots", "size", "clients"})
    ->Args({0, 32, 8})
    ->Args({1000, 250, 1})
    ->Args({1000, 250, 8})
    ->UseManualTime()
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace reprise
