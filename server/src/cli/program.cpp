#include "cli/program.hpp"

#include "reprise/game.hpp"

namespace reprise::cli {

const Game* Program::find_game(std::string_view game_name) const {
  for (const Game& candidate : games) {
    if (same_word(candidate.name, game_name)) {
      return &candidate;
    }
  }
  return nullptr;
}

const Game& Program::game(std::string_view game_name) const {
  if (const Game* found = game_name.empty() ? &games.front() : find_game(game_name)) {
    return *found;
  }
  std::vector<std::string_view> names;
  names.reserve(games.size());
  for (const Game& candidate : games) {
    names.emplace_back(candidate.name);
  }
  reject(unknown_word("game", game_name, names));
}

std::string_view version() { return REPRISE_VERSION; }

}  // namespace reprise::cli
