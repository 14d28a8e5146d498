#pragma once

#include <span>
#include <string_view>

namespace reprise {

class Game;

/// In any letter case. Null if there is no such game.
const Game* find_game(std::span<const Game> games, std::string_view name);

/// The first game for an empty name. Rejects an unknown one, and gives the nearest.
const Game& choose_game(std::span<const Game> games, std::string_view name);

}  // namespace reprise
