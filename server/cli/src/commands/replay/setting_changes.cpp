#include "commands/replay/setting_changes.hpp"

#include <algorithm>
#include <set>

#include "game/lookup.hpp"
#include "options/match_options.hpp"
#include "playback/player.hpp"
#include "reprise/game.hpp"
#include "text/words.hpp"

namespace reprise::cli {
namespace {

/// Null if the file is unsound, which its own verdict will say.
const Game* game_of_file(const Program& program, const std::string& path) {
  try {
    return find_game(program.games, ReplayReader(Source::file(path)).header().game);
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

}  // namespace

SettingChanges::SettingChanges(const Program& program, const std::vector<std::string>& typed,
                               const std::vector<std::string>& files)
    : program_(&program) {
  std::transform(typed.begin(), typed.end(), std::back_inserter(values_), parse_setting);
  std::set<const Game*> games;
  for (std::size_t i = 0; i < files.size() && !values_.empty(); ++i) {
    games.insert(game_of_file(program, files[i]));
  }
  games.erase(nullptr);

  std::vector<std::string_view> names;
  for (const Game* game : games) {
    for (const SettingInfo& setting : game->settings()) {
      names.push_back(setting.name);
    }
  }
  for (const SettingValue& value : values_) {
    const auto has_it = [&](const Game* game) { return find_setting(*game, value.name); };
    if (!games.empty() && std::none_of(games.begin(), games.end(), has_it)) {
      reject(unknown_word("setting", value.name, names));
    }
  }
}

std::vector<SettingValue> SettingChanges::for_replay(const Source& source) const {
  std::vector<SettingValue> known;
  const Game* game =
      values_.empty() ? nullptr : find_game(program_->games, ReplayReader(source).header().game);
  for (const SettingValue& value : values_) {
    if (game != nullptr && find_setting(*game, value.name) != nullptr) {
      known.push_back(value);
    }
  }
  return known;
}

}  // namespace reprise::cli
