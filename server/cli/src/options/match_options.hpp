#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reprise/setup.hpp"
#include "reprise/state/handles.hpp"

namespace reprise::cli {

class Command;
struct Program;

/// The options that say which match to play, as they were typed.
struct MatchOptions {
  std::string game;  ///< empty for the first: pass it to `choose_game`
  std::optional<std::uint64_t> seed;
  std::vector<std::string> settings;  ///< "KEY=VALUE"
  std::vector<std::string> levels;    ///< paths
  std::optional<std::uint32_t> bots;
  std::optional<Tick> ticks;  ///< stop after so many in all
  std::optional<std::uint32_t> engine_rules;

  /// Declares --game, --seed, --set, --level, --bots, --ticks and --engine-rules.
  void declare(Command& command);

  /// Reads the level files, and rejects a setting that the game lacks or cannot take.
  /// With no --seed, the seed is 0.
  MatchSetup setup(const Program& program) const;
};

/// Splits "KEY=VALUE", and drops the spaces round each part. Rejects text with no '='.
SettingValue parse_setting(const std::string& text);

}  // namespace reprise::cli
