#pragma once

// Whether this build can play a recorded match, and setting it up if so.

#include <span>
#include <vector>

#include "file/reader.hpp"

namespace reprise {

struct PlaybackOptions {
  /// Played in place of the recorded values.
  std::vector<SettingValue> settings;
  /// Plays under this build's newest rules, whichever were recorded.
  bool current_rules = false;
  /// Left out of the comparison: "Component" or "Component.field".
  std::vector<std::string> ignored{};
};

/// A simulation at tick 0 of a recorded match. Throws ReplayError (incompatible) if no game here
/// can play it, and InputError for a wrong setting in `options`.
Simulation simulation_for(const ReplayHeader& header, std::span<const Game> games,
                          const PlaybackOptions& options = {});

}  // namespace reprise
