#include "hosting/config.hpp"

#include "access/ip_address.hpp"
#include "playback/games.hpp"
#include "reprise/game.hpp"
#include "reprise/simulation.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

void check_exposure(const ServerConfig& config, std::string_view flag, const Address& address) {
  if (!is_loopback(address.host) && config.host.secret.empty() && !config.host.open) {
    reject(std::string(flag) + ' ' + printable(address.text()) +
           " can be reached from other machines; give --secret-file to ask for tokens, or --open "
           "to let anyone play");
  }
}

}  // namespace

const Game& game_of(const MatchPlan& plan, std::span<const Game> games) {
  return choose_game(games, plan.game);
}

inspection::MatchSize size_of(const MatchPlan& plan, std::span<const Game> games) {
  return inspection::size_of(game_of(plan, games), plan.setup);
}

std::string rollback_problem(const Game& game, const HostConfig& config) {
  if (inspection::filters_visibility(game)) {
    return "the game " + in_quotes(game.name) +
           " overrides `visible` to hide state, and rollback would show all of it to every client";
  }
  return game.allow_rollback || config.allow_rollback
             ? ""
             : "the server does not allow it; see `serve --allow-rollback`";
}

void check_config(const ServerConfig& config, std::span<const Game> games) {
  for (const Game& game : games) {
    const bool is_hosted = &game == &game_of(config.host.plan, games);
    if (const std::string problem = rollback_problem(game, config.host);
        !problem.empty() && (game.allow_rollback || (is_hosted && config.host.allow_rollback))) {
      reject("cannot allow rollback: " + problem);
    }
  }
  check_exposure(config, "--listen", config.listen);
  if (config.http) {
    check_exposure(config, "--http", *config.http);
  }
  const HostConfig& host = config.host;
  if (config.resume && config.record.empty()) {
    reject("--resume needs --record, to say which folder holds the matches");
  }
  if (config.record.empty() && (config.retention.days != 0 || config.retention.megabytes != 0)) {
    reject("--keep-days and --keep-megabytes need --record");
  }
  if (host.secret.empty() && !(host.audience.empty() && config.other_secret_file.empty())) {
    reject("--audience and --other-secret-file need --secret-file");
  }
  if (config.results.url.empty() && !config.results.ca_file.empty()) {
    reject("--results-ca-file needs --results-url");
  }
  // Built whole, so that a wrong level is found now and not by the first player.
  const int seats = Simulation(game_of(host.plan, games), host.plan.setup).seat_count();
  if (host.step.players > seats) {
    reject("--players " + std::to_string(host.step.players) + " is more than the match's " +
           std::to_string(seats) + " seats");
  }
  if (!host.create_on_join && host.start.empty() && !config.http && !config.resume &&
      !config.agones) {
    reject("no match could ever start: --no-create needs --start or --http");
  }
  for (const std::string& name : host.start) {
    if (const std::string problem = name_problem(name); !problem.empty()) {
      reject("--start " + in_quotes(name) + ": " + problem);
    }
  }
}

}  // namespace reprise
