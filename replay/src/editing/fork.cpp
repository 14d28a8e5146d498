#include "editing/fork.hpp"

#include "file/game_error.hpp"
#include "playback/old_commands.hpp"

namespace reprise {
namespace {

/// Leaves `past` on the tick that the match stands at.
ForkedMatch start_fork(const Source& source, std::span<const Game> games, Tick tick,
                       ReplayReader& past, ReplaySink sink, bool trace) {
  ReplayPlayer player(source, games);
  Tick copied = 0;
  if (player.keyframes_fit() && (past.header().traced || !trace)) {
    for (const IndexEntry& entry : past.keyframes()) {
      copied = entry.ticks <= tick ? entry.ticks : copied;
    }
  }
  if (copied == 0) {
    Simulation simulation = std::move(player).take_simulation();
    ReplayWriter writer(
        simulation, std::move(sink),
        {.trace = trace || past.header().traced, .metadata = past.header().metadata});
    return {std::move(simulation), std::move(writer)};
  }
  while (past.ticks() < copied) {
    if (!past.next()) {
      refuse_missing_tick(past, tick);
    }
  }
  player.reach(copied - 1);
  const AppendPoint point = past.append_point();
  if (point.ticks != copied) {
    throw ReplayError(ReplayStatus::damaged, "its index names a keyframe that is not there");
  }
  source.copy(point.bytes, sink);
  Simulation simulation = std::move(player).take_simulation();
  ReplayWriter writer(simulation, point, std::move(sink));
  return {std::move(simulation), std::move(writer)};
}

}  // namespace

ForkedMatch fork_replay(const Source& source, std::span<const Game> games, Tick tick,
                        ReplaySink sink, bool trace) {
  ReplayReader past(source);
  ForkedMatch match = start_fork(source, games, tick, past, std::move(sink), trace);
  Comparison comparison(source, past.header().description, match.simulation);
  while (past.ticks() <= tick) {
    if (!past.next()) {
      refuse_missing_tick(past, tick);
    }
    TickRecord record = past.record();
    salvage_commands(record, match.simulation.description());
    if (const std::optional<std::string> error =
            error_from([&] { match.writer.step(match.simulation, record); })) {
      refuse_crash(past.ticks() - 1, *error);
    }
    if (comparison.judge(match.simulation, past) == Comparison::Outcome::different) {
      refuse_divergence(past.ticks() - 1);
    }
  }
  return match;
}

}  // namespace reprise
