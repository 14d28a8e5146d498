#pragma once

#include <span>

#include "reprise/game.hpp"

namespace reprise::test {

/// One game, "tally": each press of Space scores a point. The command "throw" throws, and "finish"
/// ends the match.
std::span<const Game> tally_games();

}  // namespace reprise::test
