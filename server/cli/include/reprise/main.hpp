#pragma once

#include <vector>

#include "reprise/brain.hpp"
#include "reprise/game.hpp"

namespace reprise {

/// The whole command line, for these games. The first is the one that `--game` defaults to.
/// The brains come on top of the built-in ones, and replace any of the same name.
///
///     int main(int argc, char** argv) { return reprise::main(argc, argv, {my_game()}); }
int main(int argc, char** argv, const std::vector<Game>& games,
         const std::vector<BrainType>& brains = {});

}  // namespace reprise
