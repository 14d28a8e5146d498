#pragma once

#include <reprise/game.hpp>

namespace yard {

reprise::Game make_game();

}  // namespace yard
