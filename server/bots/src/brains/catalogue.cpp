#include "brains/catalogue.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "brains/chase.hpp"
#include "brains/exec_brain.hpp"
#include "brains/script_brain.hpp"
#include "brains/wander.hpp"
#include "text/utf8.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

struct IdleBrain : Brain {
  void decide(const Observation& /*observation*/, Decision& /*decision*/) override {}
};

BrainType without_argument(std::string name, std::string summary,
                           std::unique_ptr<Brain> (*make)(const BrainContext&)) {
  const auto checked = [name, make](const BrainContext& context) {
    if (!context.argument.empty()) {
      reject("the brain " + in_quotes(name) + " takes nothing after a colon");
    }
    return make(context);
  };
  return {std::move(name), std::move(summary), checked};
}

/// The last file that an argument mentions tells more than "exec" does.
std::string player_name_for(const BrainType& type, const std::string& argument) {
  std::string name = type.name;
  std::istringstream words(argument);
  for (std::string word; words >> word;) {
    std::erase_if(word, [](char letter) { return letter == '\'' || letter == '"'; });
    std::error_code missing;
    if (std::filesystem::is_regular_file(word, missing)) {
      name = std::filesystem::path(word).stem();
    }
  }
  name.resize(utf8_prefix(name, max_name_bytes).size());
  return name_problem(name).empty() ? name : "bot";
}

}  // namespace

std::vector<BrainType> all_brains(std::span<const BrainType> own) {
  std::vector<BrainType> brains{
      without_argument("idle", "does nothing",
                       [](const BrainContext&) -> std::unique_ptr<Brain> {
                         return std::make_unique<IdleBrain>();
                       }),
      without_argument("wander", "presses keys and moves the mouse at random, as a person might",
                       make_wander),
      without_argument("chase", "hunts the nearest player, or in paddles follows the ball",
                       make_chase),
      brain_type<ScriptBrain>("script", "script:FILE plays seat 0's lines of an input script"),
      brain_type<ExecBrain>("exec", "exec:COMMAND runs a program that speaks JSON Lines")};
  for (const BrainType& added : own) {
    std::erase_if(brains, [&](const BrainType& type) { return same_word(type.name, added.name); });
    brains.push_back(added);
  }
  return brains;
}

BrainChoice choose_brain(std::string_view text, std::span<const BrainType> own,
                         const std::string& option) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  const std::string_view name = text.substr(0, colon);
  const std::string argument(text.substr(std::min(colon + 1, text.size())));

  const std::vector<BrainType> brains = all_brains(own);
  std::vector<std::string_view> names;
  for (const BrainType& type : brains) {
    if (same_word(type.name, name)) {
      return {std::string(text), type, argument, player_name_for(type, argument)};
    }
    names.emplace_back(type.name);
  }
  reject(option + ": " + unknown_word("brain", name, names));
}

std::vector<BrainChoice> choose_brains(std::span<const std::string> texts,
                                       std::span<const BrainType> own) {
  std::vector<BrainChoice> choices;
  std::vector<std::string> names;
  for (const std::string& text : texts) {
    names.push_back(choices.emplace_back(choose_brain(text, own)).player_name);
  }
  for (auto name = names.begin(); BrainChoice & choice : choices) {
    if (std::ranges::count(names, *name) > 1) {
      const auto earlier = static_cast<std::size_t>(std::count(names.begin(), name, *name));
      choice.player_name = numbered_name(*name, earlier + 1);
    }
    ++name;
  }
  return choices;
}

std::string numbered_name(std::string_view name, std::size_t number) {
  const std::string suffix = '-' + std::to_string(number);
  return std::string(utf8_prefix(name, max_name_bytes - suffix.size())) + suffix;
}

}  // namespace reprise
