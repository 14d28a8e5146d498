#include "playback/resume.hpp"

#include <algorithm>

#include "io/quantities.hpp"
#include "playback/player.hpp"

namespace reprise {
namespace {

/// The recording goes on under its own description, so this build must be able to fill that in.
void require_same_state(const Projection& projection) {
  for (const std::vector<std::string>* lacked : {&projection.missing(), &projection.retyped()}) {
    if (!lacked->empty()) {
      throw ReplayError(
          ReplayStatus::incompatible,
          "it records " + listed(*lacked) + ", which this build lacks or holds as another type");
    }
  }
}

}  // namespace

std::optional<UnfinishedReplay> read_unfinished(const Source& source) {
  ReplayReader reader(source);
  if (reader.ending()) {
    return std::nullopt;
  }
  std::vector<chunk::Note> notes;
  std::uint64_t notes_end = 0;
  reader.on_note([&](const chunk::Note& note, std::uint64_t end) {
    if (end > notes_end) {
      notes.push_back(note);
      notes_end = end;
    }
  });
  ReplaySummary summary = summarise(reader);
  AppendPoint point = reader.append_point();
  point.bytes = std::max(point.bytes, notes_end);
  if (summary.status == ReplayStatus::incompatible) {
    throw ReplayError(summary.status, summary.problem);
  }
  if (summary.status == ReplayStatus::damaged && FrameReader(source).any_intact_from(point.bytes)) {
    throw ReplayError(summary.status,
                      summary.problem + "; resuming there would cut off the play that follows");
  }
  return UnfinishedReplay{reader.header(), std::move(summary.players), std::move(notes),
                          std::move(point), summary.last_absence};
}

Simulation catch_up(const Source& source, std::span<const Game> games, Tick ticks,
                    const CatchUpOptions& options) {
  ReplayPlayer player(source, games);
  require_same_state(player.comparison().projection());
  Tick next = 0;
  if (options.trusted && player.keyframes_fit()) {
    for (const IndexEntry& entry : player.reader().keyframes()) {
      next = entry.ticks < ticks && ticks - entry.ticks >= options.rerun ? entry.ticks : next;
    }
  }
  if (next != 0) {
    player.reach(next);
  }
  while (player.ticks() < ticks) {
    const bool played = player.step();
    player.require_faithful();
    if (!played) {
      refuse_missing_tick(player.reader(), ticks - 1);
    }
    if (options.after_tick) {
      options.after_tick(player.simulation());
    }
  }
  return std::move(player).take_simulation();
}

}  // namespace reprise
