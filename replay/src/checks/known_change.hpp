#pragma once

#include "checks/compare.hpp"
#include "playback/player.hpp"

namespace reprise {

/// Which one or two of `differing` fields account for all of the tick that `player` stands on and
/// did not match, so that ignoring them gets past it. Empty if no such are found.
std::vector<std::string> fields_to_ignore(const Source& source, ReplayPlayer& player,
                                          const std::vector<std::string>& differing);

}  // namespace reprise
