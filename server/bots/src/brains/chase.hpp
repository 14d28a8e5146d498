#pragma once

#include "reprise/brain.hpp"

namespace reprise {

/// In a game with `move` and `look`, goes for the nearest player and shoots if it can. In one with
/// paddles, follows the ball. Rejects any other game.
std::unique_ptr<Brain> make_chase(const BrainContext& context);

}  // namespace reprise
