// What going back costs beside playing on: 16 seats with random input, on an arena of a given size.
// Each measure is the mean over the same ten seconds of play.

#include <benchmark/benchmark.h>

#include <chrono>

#include "checks/random_input.hpp"
#include "reprise/games.hpp"
#include "reprise/simulation.hpp"

namespace reprise {
namespace {

class Rewinds {
 public:
  static constexpr Tick depth = 10;
  static constexpr Tick first = 300;
  static constexpr Tick end = 900;

  explicit Rewinds(std::int64_t size)
      : match_(game_, {.settings = {{"size", std::to_string(size)},
                                    {"seats", "16"},
                                    {"warmup", "0"},
                                    {"score_limit", "0"}}}) {
    RandomInput input(1, 16);
    for (TickRecord& record : records_) {
      if (match_.ticks() == first) {
        match_.save(start_);
      }
      input.next(match_, record);
      match_.step(record);
    }
  }

  /// These give the seconds for one of their rounds.
  double step() {
    return timed([this] { play(); });
  }
  /// Goes back by a tick, and plays it again.
  double restore_and_step() {
    return beside_play([this](Tick now) {
      match_.restore(kept(now - 1));
      play();
    });
  }
  double roll_back() {
    return beside_play([this](Tick now) {
      match_.restore(kept(now - depth));
      while (match_.ticks() < now) {
        play();
        match_.save(kept(match_.ticks()));
      }
    });
  }

 private:
  void play() { match_.step(records_[match_.ticks()]); }
  Snapshot& kept(Tick ticks) { return ring_[ticks % ring_.size()]; }

  template <class Round>
  double timed(Round round) {
    match_.restore(start_);
    while (match_.ticks() < first + depth) {
      match_.save(kept(match_.ticks()));
      play();
    }
    const auto began = std::chrono::steady_clock::now();
    while (match_.ticks() < end) {
      round();
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() /
           (end - first - depth);
  }

  /// What `extra` adds to each tick of a match that plays on, and saves.
  template <class Extra>
  double beside_play(Extra extra) {
    const auto play_on = [this] {
      match_.save(kept(match_.ticks()));
      play();
    };
    return timed([&] {
             play_on();
             extra(match_.ticks());
           }) -
           timed(play_on);
  }

  Game game_ = games::arena();
  Simulation match_;
  std::array<TickRecord, end> records_;
  Snapshot start_;
  std::array<Snapshot, depth + 1> ring_;
};

void rewind(benchmark::State& state) {
  Rewinds rewinds(state.range(0));
  for ([[maybe_unused]] auto round : state) {
    state.counters["step"].value += rewinds.step();
    state.counters["restore_and_step"].value += rewinds.restore_and_step();
    state.counters["roll_back"].value += rewinds.roll_back();
  }
  for (auto& [name, counter] : state.counters) {
    counter.flags = benchmark::Counter::kAvgIterations;
  }
}
BENCHMARK(rewind)->Arg(40)->Arg(300);

}  // namespace
}  // namespace reprise
