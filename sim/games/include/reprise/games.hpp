#pragma once

#include "reprise/game.hpp"

namespace reprise::games {

/// A 3D deathmatch among boxes.
Game arena();

/// A 2D ball game for two.
Game paddles();

/// Football with cars, on rigid bodies.
Game kickoff();

}  // namespace reprise::games
