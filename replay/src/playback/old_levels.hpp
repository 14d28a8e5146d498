#pragma once

// A recorded level, in a build whose classes and components have changed since.

#include "reprise/game.hpp"

namespace reprise {

/// Gives classes, components and fields their new names, and drops the values of those that are
/// gone.
/// `has_geometry` if it was played under engine rules that have hulls and platforms.
void update_level(Level& level, const Game& game, bool has_geometry);

}  // namespace reprise
