#include "game/lookup.hpp"

#include <algorithm>

#include "reprise/simulation.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

std::string version_problem(const std::string& whose, std::uint32_t version, std::uint32_t oldest,
                            std::uint32_t newest) {
  if (version >= oldest && version <= newest) {
    return {};
  }
  return "needs " + whose + " rules version " + std::to_string(version) + ", and this build has " +
         (oldest == newest ? "version " : "versions " + std::to_string(oldest) + " to ") +
         std::to_string(newest);
}

}  // namespace

const SettingInfo* find_setting(const Game& game, std::string_view typed) {
  const auto plain = [](std::string_view name) {
    std::string text(name);
    std::ranges::replace(text, '-', '_');
    return text;
  };
  for (const SettingInfo& setting : game.settings()) {
    if (same_word(plain(setting.name), plain(typed))) {
      return &setting;
    }
  }
  return nullptr;
}

const SettingInfo& setting_named(const Game& game, std::string_view typed) {
  if (const SettingInfo* setting = find_setting(game, typed)) {
    return *setting;
  }
  std::vector<std::string_view> names(game.settings().size());
  std::ranges::transform(game.settings(), names.begin(), &SettingInfo::name);
  reject(unknown_word("setting", typed, names));
}

std::string rules_problem(const Game& game, std::uint32_t version) {
  const std::uint32_t newest = game.rules_version;
  const std::uint32_t oldest = game.oldest_rules_version == 0 ? newest : game.oldest_rules_version;
  return version_problem(game.name, version, oldest, newest);
}

std::string engine_rules_problem(std::uint32_t version) {
  return version_problem("engine", version, 1, engine_rules_version);
}

}  // namespace reprise
