#pragma once

// All that a game's rules need.

#include "reprise/game.hpp"
#include "reprise/world.hpp"

namespace reprise {
inline namespace literals {
using namespace std::chrono_literals;
}  // namespace literals
}  // namespace reprise
