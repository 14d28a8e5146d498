#include "checks/known_change.hpp"

namespace reprise {

std::vector<std::string> fields_to_ignore(const Source& source, ReplayPlayer& player,
                                          const std::vector<std::string>& differing) {
  constexpr std::size_t most_alone = 32;
  constexpr std::size_t most_in_pairs = 8;
  std::vector<std::vector<std::string>> choices;
  choices.reserve(most_alone + (most_in_pairs * most_in_pairs));
  for (std::size_t i = 0; i < std::min(differing.size(), most_alone); ++i) {
    choices.push_back({differing[i]});
  }
  for (std::size_t i = 0; i < std::min(differing.size(), most_in_pairs); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      choices.push_back({differing[j], differing[i]});
    }
  }
  for (const std::vector<std::string>& choice : choices) {
    std::vector<std::string> ignored = player.comparison().left_out().ignored;
    ignored.insert(ignored.end(), choice.begin(), choice.end());
    Comparison trial(source, player.header().description, player.simulation(), ignored);
    if (trial.judge(player.simulation(), player.reader()) == Comparison::Outcome::same) {
      return choice;
    }
  }
  return {};
}

}  // namespace reprise
