#pragma once

#include <reprise/game.hpp>

namespace reprise::test {

/// A game of ties: a hundred barrels stand at a few equal distances from a blast that damages them
/// all on one tick. Any order that is left to a standard library shows in its events and state.
Game blast_game();

}  // namespace reprise::test
