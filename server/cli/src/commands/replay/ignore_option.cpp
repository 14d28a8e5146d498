#include "commands/replay/ignore_option.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <map>

#include "described/field_choice.hpp"
#include "file/reader.hpp"
#include "game/layout.hpp"

namespace reprise::cli {
namespace {

/// A file's state, with what its game has gained since. That needs none of the game's code to run.
std::vector<Description> descriptions_of(const Program& program, const std::string& file) {
  try {
    const ReplayReader reader(Source::file(file));
    std::vector<Description> both{reader.header().description};
    if (const Game* game = find_game(program.games, reader.header().game)) {
      both.emplace_back().tables = detail::declared_tables(detail::Registry::of(*game));
    }
    return both;
  } catch (const std::runtime_error&) {
    return {};  // Its own verdict will say what is wrong with it.
  }
}

}  // namespace

void declare_ignore_option(Command& command, std::vector<std::string>& ignored) {
  command
      .option("--ignore COMPONENT[.FIELD]", ignored,
              "Leave a known change out of the comparison; repeatable")
      .store = [&ignored](const Option& option, const std::string& text) {
    std::vector<std::string> names;
    boost::split(names, option.read_text(text), boost::is_any_of(","));
    ignored.insert(ignored.end(), names.begin(), names.end());
  };
}

void check_ignored(const Program& program, const std::vector<std::string>& ignored,
                   const std::vector<std::string>& files) {
  std::map<std::string, std::string> refusals;
  for (const std::string& name : ignored) {
    refusals[name];
  }
  for (auto file = files.begin(); file != files.end() && !refusals.empty(); ++file) {
    for (const Description& description : descriptions_of(program, *file)) {
      for (auto next = refusals.begin(); next != refusals.end();) {
        try {
          const FieldChoice known(description, next->first);
          next = refusals.erase(next);
        } catch (const InputError& error) {
          // A wrong field says more than a component that another game lacks.
          std::string& refusal = (next++)->second;
          refusal =
              refusal.empty() || refusal.starts_with("unknown component") ? error.what() : refusal;
        }
      }
    }
  }
  for (const auto& [name, refusal] : refusals) {
    if (!refusal.empty()) {
      reject("--ignore: " + refusal);
    }
  }
}

}  // namespace reprise::cli
