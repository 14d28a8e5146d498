#include <sstream>

#include "helpers.hpp"

namespace reprise::test {
namespace {

/// The first word of each indented line under "Commands:".
std::vector<std::string> listed_commands() {
  const std::string help = run_reprise({"--help"}).expect(0).output;
  std::istringstream lines(help.substr(help.find("Commands:")));
  std::vector<std::string> names;
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    if (line.find_first_not_of(' ') == 2) {
      names.push_back(line.substr(2, line.find(' ', 2) - 2));
    }
  }
  return names;
}

TEST_CASE("every command has help with an example, and every option is in the manual") {
  const std::string manual = contents_of(source_path("docs/commands.md"));
  const std::vector<std::string> commands = listed_commands();
  REQUIRE(commands.size() >= 16);
  for (const std::string& command : commands) {
    const std::string help = run_reprise({command, "--help"}).expect(0).output;
    CAPTURE(command);
    CHECK_THAT(help, contains("Example") && contains("reprise " + command));
    CHECK(occurrences(manual, "## " + command + '\n') == 1);

    std::istringstream lines(help);
    for (std::string line; std::getline(lines, line);) {
      if (const std::size_t at = line.find("--"); at < 12) {
        const std::string option = line.substr(at, line.find(' ', at) - at);
        CAPTURE(option);
        CHECK(occurrences(manual, '`' + option) > 0);
      }
    }
  }
}

TEST_CASE("wrong usage exits with 2, and says what would be right") {
  const auto [arguments, message] = GENERATE(table<Arguments, std::string>({
      {{"rn"}, "did you mean 'run'"},
      {{"run", "--sed", "1"}, "did you mean '--seed'"},
      {{"run", "--game", "arna"}, "did you mean 'arena'"},
      {{"run", "--set", "sise=3"}, "did you mean 'size'"},
      {{"run", "--set", "size"}, "KEY=VALUE"},
      {{"run", "--brain", "chaes"}, "did you mean 'chase'"},
      {{"run", "--brain", "idle:3"}, "takes nothing after a colon"},
      {{"run", "--brain", "exec:"}, "name the command"},
      {{"run", "--brain", "script:nowhere.txt"}, "nowhere.txt"},
      {{"run", "--ticks", "-1"}, "--ticks: expected a whole number"},
      {{"run", "--trace"}, "needs --out"},
      {{"run", "--set", "seats=1", "--brain", "idle", "--brain", "idle"}, "cannot seat 2 brains"},
      {{"check", "a.rpl", "--players", "2"}, "takes no --players"},
      {{"bot"}, "--connect"},
      {{"bot", "--connect", "nowhere"}, "HOST:PORT"},
      {{"bot", "--connect", "127.0.0.1:1", "--name", std::string(70, 'x')}, "--name"},
      {{"tournament", "--brain", "idle"}, "takes 2 to"},
  }));
  const Outcome outcome = run_reprise(arguments).expect(2);
  CHECK_THAT(outcome.errors, contains(message));
  CHECK(outcome.output.empty());
  CHECK(occurrences(outcome.errors, "\n") == 1);
}

TEST_CASE("games lists settings, actions, bindings and brains") {
  CHECK_THAT(run_reprise({"games"}).expect(0).output,
             contains("paddles") && contains("score_limit") && contains("KeyW, ArrowUp") &&
                 contains("exec:COMMAND"));

  const JsonValue listing = run_auction({"games", "--json"}).expect(0).json();
  const JsonValue game = listing["games"][0];
  CHECK(game["tick_rate"].integer() == 30);
  CHECK(game["actions"].dump() == R"([{"name":"bid","analog":false,"controls":["KeyB"]}])");
  CHECK_THAT(game["settings"].dump(), contains(R"("default":20,"min":1,"max":1000)"));
  CHECK_THAT(listing["brains"].dump(), contains("eager") && contains("wander"));
}

}  // namespace
}  // namespace reprise::test
