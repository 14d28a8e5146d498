#pragma once

#include <optional>
#include <span>

#include "file/reader.hpp"

namespace reprise {

/// A match as it stood at the end of its recording's good prefix.
struct ResumedMatch {
  ReplayHeader header;
  Simulation simulation;
  /// Every join so far, in order, so that an index into this is a join's number.
  std::vector<ReplaySummary::Stay> players;
  /// Cut the file to `point.bytes`, then give this to a ReplayWriter that appends to it.
  AppendPoint point;
};

/// Restores an unfinished match from its last keyframe and the records after it. Gives none if the
/// replay is complete. Throws ReplayError if it has no header, if this build's rules or state
/// differ from the recorded ones, or if intact play follows damage and would be lost by the cut.
std::optional<ResumedMatch> resume_match(const Source& source, std::span<const Game> games);

}  // namespace reprise
