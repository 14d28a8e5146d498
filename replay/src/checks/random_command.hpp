#pragma once

#include <string>

#include "reprise/math/random.hpp"
#include "reprise/simulation.hpp"

namespace reprise {

/// One of the game's typed commands, of which there must be some, with values that any client could
/// send. Most ids in it are of things that exist, and some are not.
std::string random_command(const Simulation& simulation, Random& random);

}  // namespace reprise
