#include "playback/games.hpp"

#include "reprise/game.hpp"
#include "text/words.hpp"

namespace reprise {

const Game* find_game(std::span<const Game> games, std::string_view name) {
  for (const Game& game : games) {
    if (same_word(game.name, name)) {
      return &game;
    }
  }
  return nullptr;
}

const Game& choose_game(std::span<const Game> games, std::string_view name) {
  if (const Game* found = name.empty() ? &games.front() : find_game(games, name)) {
    return *found;
  }
  std::vector<std::string_view> names;
  names.reserve(games.size());
  for (const Game& game : games) {
    names.emplace_back(game.name);
  }
  reject(unknown_word("game", name, names));
}

}  // namespace reprise
