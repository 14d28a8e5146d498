#include "options/match_options.hpp"

#include <algorithm>

#include "game/lookup.hpp"
#include "options/command.hpp"
#include "reprise/game.hpp"
#include "reprise/level_file.hpp"

namespace reprise::cli {
namespace {

std::string without_spaces(std::string text) {
  text.erase(text.find_last_not_of(" \t") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

}  // namespace

void MatchOptions::declare(Command& command) {
  command.option("--game NAME", game, "The game to play, if not the first that `games` lists");
  command.option("--seed N", seed, "Seeds all that is random in the match");
  command.option("--set KEY=VALUE", settings, "Change one of the game's settings; repeatable");
  command.option("--level FILE", levels, "Play this TOML level; repeat it for several rounds");
  command.option("--bots N", bots, "AI players inside the simulation; they take no seat")
      .range(0, max_bots);
  command.option("--ticks N", ticks, "Stop after so many ticks")
      .range(1, std::numeric_limits<Tick>::max());
  command.option("--engine-rules N", engine_rules,
                 "Play by an older version of the engine's rules");
}

MatchSetup MatchOptions::setup(const Program& program) const {
  const Game& chosen = choose_game(program.games, game);
  MatchSetup result{.seed = seed.value_or(0), .bots = bots.value_or(0)};
  if (engine_rules) {
    if (const std::string problem = engine_rules_problem(*engine_rules); !problem.empty()) {
      reject("--engine-rules: the match " + problem);
    }
    result.engine_rules = *engine_rules;
  }
  for (const std::string& text : settings) {
    const SettingValue& value = result.settings.emplace_back(parse_setting(text));
    setting_named(chosen, value.name).parse(value.text);
  }
  for (const std::string& path : levels) {
    result.levels.push_back(read_level(path));
  }
  return result;
}

SettingValue parse_setting(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    reject("--set: expected KEY=VALUE, but got " + in_quotes(text));
  }
  return {without_spaces(text.substr(0, equals)), without_spaces(text.substr(equals + 1))};
}

}  // namespace reprise::cli
