#pragma once

// Whether a game has what a command line or a replay asks of it.

#include <cstdint>
#include <string>
#include <string_view>

#include "reprise/game.hpp"

namespace reprise {

/// "Walk-Speed" finds "walk_speed". Null if the game has no such setting.
const SettingInfo* find_setting(const Game& game, std::string_view typed);
/// As `find_setting`, but rejects an unknown name and gives the nearest.
const SettingInfo& setting_named(const Game& game, std::string_view typed);

/// "needs ..., and this build has ...", or an empty string if the game can play these rules.
std::string rules_problem(const Game& game, std::uint32_t version);
/// The same for the engine's rules.
std::string engine_rules_problem(std::uint32_t version);

}  // namespace reprise
