#pragma once

#include "playback/player.hpp"

namespace reprise {

/// A match that stands at some tick of a replay, and a recording of it up to there.
struct ForkedMatch {
  Simulation simulation;
  ReplayWriter writer;
};

/// Hands `sink` the replay up to and with `tick`. What lies before the last keyframe is copied
/// where this build can restore it, and the rest is played again. Throws ReplayError if that
/// does not go as recorded, and InputError if the replay is complete and ends sooner.
ForkedMatch fork_replay(const Source& source, std::span<const Game> games, Tick tick,
                        ReplaySink sink, bool trace = false);

}  // namespace reprise
