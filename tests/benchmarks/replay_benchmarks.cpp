#include <benchmark/benchmark.h>

#include <reprise/games.hpp>

#include "checks/random_input.hpp"
#include "checks/verify.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace reprise {
namespace {

constexpr Tick an_hour = 216'000;

struct HourOfPlay {
  HourOfPlay() {
    Simulation simulation(game,
                          {.seed = 1, .settings = {{"time_limit", "0"}, {"score_limit", "0"}}});
    Bytes bytes;
    ReplayWriter writer(simulation, [&](ByteView more) { ByteWriter(bytes).bytes(more); },
                        {.live = true});
    RandomInput input(1, 8);
    for (TickRecord record; simulation.ticks() < an_hour; record.clear()) {
      input.next(simulation, record);
      writer.step(simulation, record);
      hashes.push_back(simulation.hash());
    }
    writer.finish(simulation);
    path = folder.write("hour.rpl", text_of(bytes));
  }

  Game game = games::arena();
  std::vector<std::uint64_t> hashes;
  test::TempFolder folder;
  std::string path;
};

/// Eight players, recorded as a server does.
const HourOfPlay& hour_of_play() {
  static const HourOfPlay hour;
  return hour;
}

/// The whole process, at the ticks that lie farthest from a keyframe.
void state_in_an_hour(benchmark::State& state) {
  const HourOfPlay& hour = hour_of_play();
  Tick tick = an_hour - 1;
  for ([[maybe_unused]] auto round : state) {
    const test::Outcome outcome =
        test::run_reprise({"state", hour.path, "--tick", std::to_string(tick), "--json"});
    if (outcome.output.find(hash_text(hour.hashes[tick])) == std::string::npos) {
      state.SkipWithError("the state is not that of playing from the start");
      break;
    }
    tick = (tick + (600 * 97)) % an_hour;
  }
}
BENCHMARK(state_in_an_hour)->Unit(benchmark::kMillisecond)->UseRealTime();

void count_an_hour_of_ticks(benchmark::State& state) {
  state.counters["a tick"] = {
      an_hour, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

void decode_an_hour(benchmark::State& state) {
  const Source source = Source::file(hour_of_play().path);
  for ([[maybe_unused]] auto round : state) {
    ReplayReader reader(source);
    benchmark::DoNotOptimize(summarise(reader).entries);
  }
  count_an_hour_of_ticks(state);
}
BENCHMARK(decode_an_hour)->Unit(benchmark::kMillisecond);

void verify_an_hour(benchmark::State& state) {
  const HourOfPlay& hour = hour_of_play();
  for ([[maybe_unused]] auto round : state) {
    if (verify_replay(Source::file(hour.path), {&hour.game, 1}).status != ReplayStatus::ok) {
      state.SkipWithError("the replay does not verify");
      break;
    }
  }
  count_an_hour_of_ticks(state);
}
BENCHMARK(verify_an_hour)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace reprise
