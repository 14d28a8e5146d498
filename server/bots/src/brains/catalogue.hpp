#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reprise/brain.hpp"

namespace reprise {

/// One `--brain`, looked up.
struct BrainChoice {
  std::string text;  ///< as it was typed: "chase", "exec:python3 hunter.py"
  BrainType type;
  std::string argument;
  std::string player_name;  ///< valid as a player's name: "chase", "hunter"
};

/// The built-in brains, then a program's own, which replace those of the same name.
std::vector<BrainType> all_brains(std::span<const BrainType> own);

/// Rejects an unknown brain, and gives the nearest, in the name of `option`.
BrainChoice choose_brain(std::string_view text, std::span<const BrainType> own,
                         const std::string& option = "--brain");
/// As `choose_brain`, and numbers the players who would share a name: "chase-1", "chase-2".
std::vector<BrainChoice> choose_brains(std::span<const std::string> texts,
                                       std::span<const BrainType> own);

/// "name-7", with the name cut short if it must be.
std::string numbered_name(std::string_view name, std::size_t number);

}  // namespace reprise
