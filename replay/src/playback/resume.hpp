#pragma once

#include <functional>
#include <optional>
#include <span>

#include "file/reader.hpp"

namespace reprise {

/// An unfinished replay, as far as it can be trusted.
struct UnfinishedReplay {
  ReplayHeader header;
  /// Every join so far, in order.
  std::vector<ReplaySummary::Stay> players;
  std::vector<chunk::Note> notes;
  /// Cut the file to `point.bytes`, then give this to a writer that appends to it.
  AppendPoint point;
  std::optional<Tick> last_absence{};  ///< as in ReplaySummary
};

/// Needs no game. Gives none if the replay is complete. Throws ReplayError if it has no header, or
/// if intact play follows damage and would be lost by the cut.
std::optional<UnfinishedReplay> read_unfinished(const Source& source);

struct CatchUpOptions {
  /// This very build has played the replay so far, so it may start from the last keyframe.
  bool trusted = false;
  /// At least so many of the last ticks are played, even so.
  Tick rerun = 0;
  std::function<void(const Simulation&)> after_tick;
};

/// The match after so many ticks of its replay. Throws ReplayError unless this build has all the
/// recorded state, and plays every one of those ticks alike.
Simulation catch_up(const Source& source, std::span<const Game> games, Tick ticks,
                    const CatchUpOptions& options = {});

}  // namespace reprise
