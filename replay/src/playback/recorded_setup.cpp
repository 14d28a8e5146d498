#include "playback/recorded_setup.hpp"

#include <algorithm>

#include "game/lookup.hpp"
#include "playback/old_levels.hpp"

namespace reprise {
namespace {

[[noreturn]] void incompatible(const std::string& why) {
  throw ReplayError(ReplayStatus::incompatible, why);
}

const Game& recorded_game(const ReplayHeader& header, std::span<const Game> games) {
  std::string known;
  for (const Game& game : games) {
    if (game.name == header.game) {
      return game;
    }
    known += (known.empty() ? "" : ", ") + game.name;
  }
  incompatible("it is of the game " + in_quotes(header.game) + ", and this build has " +
               (known.empty() ? "none" : "only " + known));
}

void check_rules(const ReplayHeader& header, const Game& game) {
  const std::string advice =
      "; use the build that recorded it, `verify --current-rules` or `bless`";
  for (const std::string& problem : {engine_rules_problem(header.setup.engine_rules),
                                     rules_problem(game, header.setup.rules_version)}) {
    if (!problem.empty()) {
      incompatible("it " + problem + advice);
    }
  }
  if (header.tick_rate != game.tick_rate) {
    incompatible("it runs at " + std::to_string(header.tick_rate) + " ticks a second, and " +
                 game.name + " now runs at " + std::to_string(game.tick_rate) + advice);
  }
}

}  // namespace

Simulation simulation_for(const ReplayHeader& header, std::span<const Game> games,
                          const PlaybackOptions& options) {
  const Game& game = recorded_game(header, games);
  MatchSetup setup = header.setup;
  if (options.current_rules) {
    setup.rules_version = 0;
    setup.engine_rules = 0;
  } else {
    check_rules(header, game);
  }
  // If what is gone mattered to this match, its ticks will show that.
  std::erase_if(setup.settings, [&](const SettingValue& value) {
    return find_setting(game, value.name) == nullptr;
  });
  for (Level& level : setup.levels) {
    update_level(level, game, header.setup.engine_rules > 1);
  }
  for (const SettingValue& value : options.settings) {
    // Checked ahead of the simulation, to tell the user's mistake from the file's.
    const SettingInfo& setting = setting_named(game, value.name);
    setting.parse(value.text);
    std::erase_if(setup.settings, [&](const SettingValue& old) {
      return find_setting(game, old.name) == &setting;
    });
    setup.settings.push_back(value);
  }
  try {
    return {game, setup};
  } catch (const InputError& error) {
    incompatible(std::string("this build cannot set its match up: ") + error.what());
  } catch (const std::exception& error) {
    throw ReplayError(ReplayStatus::crashed,
                      std::string("game code threw as the match was set up: ") + error.what());
  }
}

}  // namespace reprise
