#include "matches/tournament.hpp"

#include <algorithm>
#include <cmath>
#include <thread>
#include <tuple>

#include "commands/commands.hpp"
#include "console/log.hpp"
#include "console/progress.hpp"
#include "console/terminal.hpp"
#include "console/text_table.hpp"
#include "io/quantities.hpp"
#include "json/json_writer.hpp"
#include "options/brain_options.hpp"
#include "options/match_options.hpp"
#include "process/interrupt.hpp"

namespace reprise::cli {
namespace {

constexpr std::size_t max_entrants = 64;

struct TournamentOptions {
  MatchOptions match;
  std::vector<std::string> brains;
  TournamentPlan plan;
  bool json = false;
};

/// One line of the table.
struct Ranked {
  std::size_t index = 0;
  const BrainChoice* brain = nullptr;
  const TournamentResult::Entrant* entrant = nullptr;
  double rating = 0;

  double mean_score() const {
    return static_cast<double>(entrant->total_score) / static_cast<double>(entrant->tally.games());
  }
};

std::vector<Ranked> ranking_of(const TournamentPlan& plan, const TournamentResult& result) {
  std::vector<Ranked> ranking;
  for (const double rating : ratings(result.head_to_head)) {
    const std::size_t index = ranking.size();
    ranking.push_back({index, &plan.brains[index], &result.entrants[index], rating});
  }
  // Rounded, so that equals keep the order in which they were given.
  std::ranges::sort(ranking, std::greater(), [](const Ranked& line) {
    return std::tuple(std::lround(line.rating), line.entrant->tally.wins, ~line.index);
  });
  return ranking;
}

std::string as_percent(double share) { return with_decimals(share * 100, 1) + '%'; }

std::string ranking_as_text(const std::vector<Ranked>& ranking) {
  TextTable table({">#", "Brain", ">Rating", ">Win rate", "95% interval", ">Won", ">Drew", ">Lost",
                   ">Mean score", ">Forfeits"});
  for (std::size_t place = 0; const Ranked& line : ranking) {
    const Tally& tally = line.entrant->tally;
    const WinRate wins = win_rate(tally);
    table.add({std::to_string(++place), printable(line.brain->player_name),
               with_decimals(line.rating, 0), as_percent(wins.rate),
               as_percent(wins.low) + " to " + as_percent(wins.high), with_commas(tally.wins),
               with_commas(tally.draws), with_commas(tally.losses),
               with_decimals(line.mean_score(), 1), with_commas(line.entrant->forfeits)});
  }
  return table.text("  ");
}

std::string head_to_head_as_text(const std::vector<Ranked>& ranking, const HeadToHead& results) {
  std::vector<std::string> headings{""};
  for (const Ranked& line : ranking) {
    headings.push_back('>' + printable(line.brain->player_name));
  }
  TextTable table(std::move(headings));
  for (const Ranked& line : ranking) {
    std::vector<std::string> cells{printable(line.brain->player_name)};
    for (const Ranked& rival : ranking) {
      const Tally& tally = results[line.index][rival.index];
      cells.push_back(tally.games() == 0
                          ? "-"
                          : std::to_string(tally.wins) + '-' + std::to_string(tally.draws) + '-' +
                                std::to_string(tally.losses));
    }
    table.add(std::move(cells));
  }
  return "\nHead to head: won, drawn and lost by the row against the column\n\n" + table.text("  ");
}

std::string tournament_as_text(const Game& game, const TournamentPlan& plan,
                               const TournamentResult& result) {
  const std::vector<Ranked> ranking = ranking_of(plan, result);
  return styled(Style::bold, game.name) + ": " + counted(plan.games, "game") + " of " +
         counted(result.players, "brain") + ", seeds " + std::to_string(plan.setup.seed) + " to " +
         std::to_string(plan.setup.seed + plan.games - 1) + "\n\n" + ranking_as_text(ranking) +
         (result.players > 1 ? head_to_head_as_text(ranking, result.head_to_head) : "") +
         (plan.record.empty() ? ""
                              : "\nThe replays are in " + printable(plan.record.string()) + '\n');
}

void write_tally_members(JsonWriter& json, const Tally& tally) {
  json.field("games", tally.games()).field("wins", tally.wins);
  json.field("draws", tally.draws).field("losses", tally.losses);
}

void write_ranked(JsonWriter& json, const Ranked& line, const std::vector<Ranked>& ranking,
                  const HeadToHead& results) {
  const TournamentResult::Entrant& entrant = *line.entrant;
  const WinRate wins = win_rate(entrant.tally);
  json.begin_object().field("brain", line.brain->text).field("name", line.brain->player_name);
  write_tally_members(json, entrant.tally);
  json.key("win_rate").value(wins.rate, 4);
  json.key("win_rate_interval").begin_array().value(wins.low, 4).value(wins.high, 4).end_array();
  json.key("rating").value(line.rating, 1).key("mean_score").value(line.mean_score(), 3);
  json.field("forfeits", entrant.forfeits).key("first_forfeit");
  if (entrant.first_forfeit) {
    json.begin_object().field("game", entrant.first_forfeit_game);
    write_forfeit_members(json, *entrant.first_forfeit);
    json.end_object();
  } else {
    json.null();
  }
  json.key("head_to_head").begin_array();
  for (const Ranked& rival : ranking) {
    if (rival.index != line.index) {
      json.begin_object().field("against", rival.brain->player_name);
      write_tally_members(json, results[line.index][rival.index]);
      json.end_object();
    }
  }
  json.end_array().end_object();
}

std::string tournament_as_json(const Game& game, const TournamentPlan& plan,
                               const TournamentResult& result) {
  const std::vector<Ranked> ranking = ranking_of(plan, result);
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("game", game.name).field("seed", plan.setup.seed);
  json.field("games", plan.games).field("players", result.players).field("ticks", result.ticks);
  json.key("brains").begin_array();
  for (const Ranked& line : ranking) {
    write_ranked(json, line, ranking, result.head_to_head);
  }
  json.end_array().end_object();
  return text + '\n';
}

Exit run_tournament(const Program& program, const TournamentOptions& options) {
  const Game& game = choose_game(program.games, options.match.game);
  TournamentPlan plan = options.plan;
  plan.setup = options.match.setup(program);
  plan.ticks = options.match.ticks;
  plan.warn = [](const std::string& text) { log_warning(text); };
  if (options.brains.size() + plan.setup.bots < 2 || options.brains.size() > max_entrants) {
    reject("a tournament takes 2 to " + std::to_string(max_entrants) +
           " of --brain, or one that plays against --bots");
  }
  plan.brains = choose_brains(options.brains, program.brains);

  catch_interrupts();
  ProgressBar progress("games", plan.games);
  const TournamentResult result = play_tournament(game, plan, [&progress] { progress.advance(); });
  progress.clear();

  Exit exit = Exit::success;
  for (const TournamentResult::Entrant& entrant : result.entrants) {
    if (entrant.first_forfeit) {
      show_forfeit(
          *entrant.first_forfeit,
          "game " + std::to_string(entrant.first_forfeit_game) +
              (entrant.forfeits > 1 ? ", the first of " + with_commas(entrant.forfeits) : "") +
              ": ");
      exit = Exit::io_failed;
    }
  }
  print(options.json ? tournament_as_json(game, plan, result)
                     : tournament_as_text(game, plan, result));
  return exit;
}

}  // namespace

void add_tournament_command(CommandLine& line) {
  Command& command =
      line.add("tournament", "Play many seeded matches and rank the brains",
               "tournament --brain chase --brain wander --games 100\n"
               "tournament --brain 'exec:python3 new.py' --brain 'exec:python3 old.py' --games 40");
  auto& options = command.keep<TournamentOptions>();
  TournamentPlan& plan = options.plan;
  plan.jobs = std::max(std::thread::hardware_concurrency(), 1U);
  command.option("--brain BRAIN", options.brains, "Enter this brain; repeatable").required();
  command.option("--games N", plan.games, "How many to play; game N adds N to --seed")
      .range(1, 1'000'000);
  command.option("--players N", plan.players, "Brains in each game, if not all that have a seat")
      .range(1, max_entrants);
  command.option("-j,--jobs N", plan.jobs, "Games to play at once").range(1, 256);
  command.option("--record DIR", plan.record, "Keep the replays in this folder");
  options.match.declare(command);
  declare_decide_every(command, plan.bots);
  declare_brain_options(command, plan.bots);
  command.json_flag(options.json);
  command.run = [&options](const Program& program) { return run_tournament(program, options); };
}

}  // namespace reprise::cli
