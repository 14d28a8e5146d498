#pragma once

#include <string>

#include "reprise/math/random.hpp"
#include "reprise/simulation.hpp"

namespace reprise {

/// A typed command of the game, with values that any client could send. Most ids in it are of
/// things that exist, and some are not.
std::string random_command(const Simulation& simulation, const Field& type, Random& random);
/// Of any type. The game must have some.
std::string random_command(const Simulation& simulation, Random& random);

}  // namespace reprise
