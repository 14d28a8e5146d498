#include "checks/determinism.hpp"

#include "checks/cache_trial.hpp"
#include "checks/watch.hpp"
#include "file/game_error.hpp"
#include "playback/player.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

/// How often going back takes the slow way of a keyframe, in place of a snapshot.
constexpr Tick ticks_between_images = 61;

Verdict hidden_state(Tick tick, std::string how, const Simulation& first,
                     const StateImage& second) {
  Verdict verdict{ReplayStatus::diverged, std::move(how), tick};
  verdict.tick = verdict.fields_tick = tick;
  verdict.evidence = Evidence::first_run;
  verdict.difference = compare_states(StateView(first), {first.description(), second});
  return verdict;
}

class Rerun {
 public:
  Rerun(Simulation& simulation, ReplayWriter& writer)
      : match_(&simulation), writer_(&writer), caches_(simulation) {}

  /// Gives a verdict only if the tick fails.
  std::optional<Verdict> play(const TickRecord& record) {
    const Tick tick = match_->ticks();
    match_->save(before_);
    const std::optional<std::string> first_error = error_from([&] { match_->step(record); });
    const std::uint64_t first_hash = first_error ? 0 : match_->hash();
    std::optional<std::string> ranking_error;
    if (!first_error) {
      match_->save(after_);
      // Between the runs, so that a ranking which leaves a trace makes them differ.
      ranking_error = error_from([&] { ask_snapshot_priorities(*match_); });
    }

    match_->restore(before_);
    if (tick % ticks_between_images == 0) {
      match_->load(match_->image());
    }
    inspection::drop_caches(*match_);
    const std::optional<std::string> second_error =
        error_from([&] { writer_->step(*match_, record); });

    if (first_error || second_error) {
      Verdict verdict{ReplayStatus::crashed,
                      (first_error && second_error ? "game code threw: "
                                                   : "game code threw on one of two runs: ") +
                          (first_error ? *first_error : *second_error),
                      tick};
      verdict.tick = tick;
      writer_->finish(*match_);
      return verdict;
    }
    if (ranking_error) {
      Verdict verdict{ReplayStatus::crashed, "Game::snapshot_priority threw: " + *ranking_error,
                      tick};
      verdict.tick = tick;
      writer_->finish(Fault{.message = *ranking_error, .in_visible = true});
      return verdict;
    }
    if (match_->hash() == first_hash) {
      std::optional<Verdict> failure = caches_.follow(record);
      if (failure) {
        writer_->finish(*match_);
      }
      return failure;
    }
    writer_->finish(*match_);
    const StateImage second = match_->image();
    match_->restore(after_);
    return hidden_state(tick, "playing the tick again from the same state gives another", *match_,
                        second);
  }

 private:
  Simulation* match_;
  ReplayWriter* writer_;
  CacheTrial caches_;
  Snapshot before_;
  Snapshot after_;
};

}  // namespace

Verdict check_each_tick_twice(Simulation& simulation, const InputFeed& feed, ReplayWriter& writer,
                              const TickWatcher& on_tick) {
  if (const Simulation twin(simulation.game(), simulation.setup());
      twin.hash() != simulation.hash()) {
    writer.finish(simulation);
    return hidden_state(0, "setting the match up again gives another state", simulation,
                        twin.image());
  }
  Rerun rerun(simulation, writer);
  Watch watch(simulation.game(), {});
  Verdict verdict;
  for (TickRecord record; !verdict.tick && !simulation.over() && feed(simulation, record);
       record.clear()) {
    const Tick tick = simulation.ticks();
    if (on_tick) {
      on_tick(tick, std::nullopt);
    }
    if (std::optional<Verdict> failure = rerun.play(record)) {
      verdict = std::move(*failure);
    } else if (std::optional<std::string> problem = watch.look_at(simulation)) {
      verdict = {ReplayStatus::crashed, std::move(*problem), tick, 0, tick};
    }
  }
  writer.finish(simulation);
  if (!verdict.tick) {
    verdict.ticks = simulation.ticks();
    verdict.hash = simulation.hash();
  }
  verdict.coverage.compared = verdict.ticks;
  verdict.states = watch.states();
  return verdict;
}

}  // namespace reprise
