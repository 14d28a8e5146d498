#include "playback/resume.hpp"

#include "file/framing.hpp"
#include "playback/player.hpp"

namespace reprise {

std::optional<ResumedMatch> resume_match(const Source& source, std::span<const Game> games) {
  ReplayReader reader(source);
  if (reader.ending()) {
    return std::nullopt;
  }
  ReplaySummary summary = summarise(reader);
  AppendPoint point = reader.append_point();
  if (summary.status == ReplayStatus::incompatible) {
    throw ReplayError(summary.status, summary.problem);
  }
  if (summary.status == ReplayStatus::damaged && FrameReader(source).any_intact_from(point.bytes)) {
    throw ReplayError(summary.status,
                      summary.problem + "; resuming there would cut off the play that follows");
  }

  ReplayPlayer player(source, games);
  if (player.simulation().description() != player.header().description) {
    throw ReplayError(ReplayStatus::incompatible,
                      "this build declares other state than the one that recorded it; resume it "
                      "with that build");
  }
  if (point.ticks > 0) {
    player.reach(point.ticks - 1);
  }
  return ResumedMatch{reader.header(), std::move(player).take_simulation(),
                      std::move(summary.players), std::move(point)};
}

}  // namespace reprise
