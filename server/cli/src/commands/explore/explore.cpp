#include "commands/commands.hpp"
#include "commands/explore/exploration.hpp"
#include "commands/replay/batch.hpp"
#include "commands/replay/replay_files.hpp"
#include "console/terminal.hpp"
#include "io/files.hpp"
#include "io/quantities.hpp"
#include "json/json_writer.hpp"
#include "options/match_options.hpp"
#include "playback/games.hpp"
#include "process/interrupt.hpp"
#include "text/utf8.hpp"

namespace reprise::cli {
namespace {

struct ExploreArguments {
  std::vector<std::string> paths;
  MatchOptions match;
  int players = 4;
  int margin = 100;
  ExplorationOptions exploration;
  bool json = false;
};

exploring::Origins origins_of(const Program& program, const ExploreArguments& arguments) {
  const MatchOptions& match = arguments.match;
  exploring::Origins origins{
      .games = program.games, .players = arguments.players, .longest = match.ticks};
  if (arguments.margin != 0) {
    origins.labels.emplace(Watch::margin_label, std::to_string(arguments.margin));
  }
  if (arguments.paths.empty()) {
    origins.game = &choose_game(program.games, match.game);
    origins.setup = match.setup(program);
    return origins;
  }
  if (match.bots || match.engine_rules || !match.settings.empty() || !match.levels.empty()) {
    reject("a replay brings its own match: it takes no --set, --level, --bots or --engine-rules");
  }
  origins.games =
      match.game.empty() ? program.games : std::span(&choose_game(program.games, match.game), 1);
  origins.replays = find_replays(arguments.paths);
  return origins;
}

std::string exploration_json(const Exploration& exploration) {
  const exploring::Search& search = exploration.search();
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("ticks", search.ticks()).field("seconds", exploration.seconds());
  json.field("states", search.archive().cells()).key("findings").begin_array();
  for (const Finding& finding : exploration.findings()) {
    json.begin_object().field("message", finding.failure.message);
    json.field("tick", finding.failure.tick);
    finding.replay.empty() ? json.key("replay").null() : json.field("replay", finding.replay);
    json.field("reproduces", finding.reproduces).field("input_lines", finding.input_lines);
    json.field("found_after", finding.seconds_in).end_object();
  }
  json.end_array().key("never_reached").values(names_in(search.reached(), false));
  json.key("never_seen").values(names_in(search.seen(), false));
  json.field("replays_followed", search.followed()).key("bad_replays").begin_array();
  for (const auto& [path, status, problem] : exploration.bad_replays()) {
    json.begin_object().field("path", path).field("status", name_of(status));
    json.field("message", problem).end_object();
  }
  json.end_array().end_object();
  return text + '\n';
}

std::string finding_text(const Finding& finding) {
  std::string text = styled(Style::red, "found") + "  " + printable(finding.failure.message) + '\n';
  if (!finding.replay.empty()) {
    text += "  " + printable(finding.replay) + ": " + counted(finding.input_lines, "input line") +
            ", at tick " + std::to_string(finding.failure.tick) + '\n';
  }
  if (finding.replay.empty()) {
    text += "  Its replay could not be made.\n";
  }
  if (!finding.reproduces) {
    text += interrupted() ? "  Ctrl-C came before it was played again.\n"
                          : "  It does not happen again in a new process. `check` looks for state "
                            "that the game keeps outside its world.\n";
  }
  return text;
}

std::string exploration_text(const Exploration& exploration, std::size_t replays) {
  const exploring::Search& search = exploration.search();
  std::string text;
  for (const Finding& finding : exploration.findings()) {
    text += finding_text(finding);
  }
  const double pace = static_cast<double>(search.ticks()) / std::max(exploration.seconds(), 0.001);
  text += styled(Style::bold, counted(exploration.findings().size(), "finding")) + " in " +
          as_duration(exploration.seconds()) + ": " + counted(search.ticks(), "tick") + " (" +
          with_commas(static_cast<std::uint64_t>(pace)) + " a second), " +
          counted(search.archive().cells(), "state") + '\n';
  if (search.followed() < replays) {
    text += "There was time to follow only " + with_commas(search.followed()) + " of " +
            counted(replays, "replay") + '\n';
  }
  for (const std::string& name : names_in(search.reached(), false)) {
    text += "Never reached: " + printable(name) + '\n';
  }
  for (const std::string& name : names_in(search.seen(), false)) {
    text += "Never seen: " + printable(name) + '\n';
  }
  return text;
}

Exit explore_game(const Program& program, const ExploreArguments& arguments) {
  const exploring::Origins origins = origins_of(program, arguments);
  prepare_folder(arguments.exploration.out);
  Exploration exploration(origins, arguments.match.seed.value_or(0), arguments.exploration);
  exploration.run();

  Exit exit = interrupted() ? Exit::interrupted : Exit::success;
  for (const auto& [path, status, problem] : exploration.bad_replays()) {
    const Exit own = report_status(path, status, problem);
    exit = interrupted() ? exit : worse_exit(exit, own);
  }
  print(arguments.json ? exploration_json(exploration)
                       : exploration_text(exploration, origins.replays.size()));
  return exploration.findings().empty() ? exit : Exit::check_failed;
}

}  // namespace

void add_explore_command(CommandLine& line) {
  Command& command = line.add("explore", "Search a game for input that breaks it",
                              "explore --game arena --seconds 600 --out findings\n"
                              "explore replays/ --findings 1");
  command.notes =
      "Keeps the states that are new, returns to them and tries fresh input. Each throw, crash,\n"
      "hang, broken invariant or lost pawn becomes a small replay that `verify` reproduces.\n"
      "--seed also seeds the search. Ctrl-C keeps the findings so far.";
  auto& arguments = command.keep<ExploreArguments>();
  ExplorationOptions& exploration = arguments.exploration;
  command.argument("PATH", arguments.paths, "Replays, or folders of them, to start from");
  arguments.match.declare(command);
  command.option("--seconds S", exploration.seconds, "How long to search").range(0.1, 30 * 86400);
  command
      .option("--shrink-seconds S", exploration.shrink_seconds, "How long to shrink each finding")
      .range(0, 86400);
  command.option("--findings N", exploration.most_findings, "Stop sooner, at so many findings")
      .range(1, 10'000);
  command.option("--out DIR", exploration.out, "The folder for the findings' replays");
  command.option("--players N", arguments.players, "Seats that may be joined").range(0, max_seats);
  command
      .option("--margin METRES", arguments.margin,
              "A pawn so far outside the level has left the world; 0 for no such check")
      .range(0, 10'000);
  declare_worker_options(command, exploration.workers);
  command.json_flag(arguments.json);
  command.run = [&arguments](const Program& program) { return explore_game(program, arguments); };
}

}  // namespace reprise::cli
