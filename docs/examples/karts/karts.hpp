#pragma once

#include <reprise/game.hpp>

namespace karts {

reprise::Game make_game();

}  // namespace karts
