#include <csignal>

#include "commands/commands.hpp"
#include "commands/serve/event_printer.hpp"
#include "commands/serve/serve_options.hpp"
#include "console/terminal.hpp"
#include "embedded/page.hpp"
#include "json/json_writer.hpp"
#include "options/failure.hpp"
#include "process/interrupt.hpp"
#include "process/open_files.hpp"
#include "process/supervisor.hpp"
#include "reprise/game.hpp"
#include "service/server.hpp"

namespace reprise::cli {
namespace {

void prepare_process() {
  // A closed pipe should fail a write, and not end every match.
  std::signal(SIGPIPE, SIG_IGN);
  allow_many_open_files();
}

void announce_server(const Program& program, const ServerConfig& config, const Server& server,
                     const std::string& key, bool as_json) {
  const std::string listen = server.listen_address().text();
  const std::optional<Address> http = server.http_address();
  if (as_json) {
    std::string line;
    JsonWriter json(line);
    json.begin_object().field("event", "ready").field("listen", listen).field("server_key", key);
    json.field("http", http ? std::optional(http->text()) : std::nullopt).end_object();
    print_line(line);
    return;
  }
  print_line("Serving " + choose_game(program.games, config.host.plan.game).name + " on " +
             styled(Style::cyan, listen) + " (TCP and UDP). Ctrl-C stops.");
  print_line(config.record.empty()
                 ? "  Not recording; add --record DIR to keep replays, and to outlive a crash."
                 : "  Recording in " + printable(config.record.string()));
  if (http) {
    print_line("  Play or watch: " + styled(Style::cyan, "http://" + http->text() + '/'));
  }
  const bool needs_token = !config.host.secret.empty() && !config.host.open;
  print_line("  Add bots: " + program.name + " bot --connect " + listen + " --count 4" +
             (needs_token ? " --token TOKEN" : "") +
             (config.require_key ? " --udp --server-key=" + key : ""));
  if (!config.host.secret.empty() && !config.require_key) {
    print_line("  Its key, for UDP clients: " + key);
  }
}

Exit host_matches(const Program& program, const ServerConfig& config,
                  const ServerResources& resources, bool as_json, Supervised* supervised) {
  catch_server_signals(supervised == nullptr);
  EventPrinter printer(as_json);
  Server server(
      program.games, config, resources, [&printer](const HostEvent& event) { printer.add(event); },
      supervised);
  if (HttpServer* http = server.http()) {
    serve_page(*http, PageMode::lobby, program.games);
  }
  const std::string announced = "announced";
  if (supervised == nullptr || !supervised->inherited().has(announced)) {
    announce_server(program, config, server, udp::key_text(resources.keys.open), as_json);
  }
  if (supervised != nullptr) {
    supervised->remember(announced, "yes");
  }
  printer.start();
  const Exit exit = server.run(true) ? Exit::success : Exit::io_failed;
  if (!printer.finish()) {
    end_worker(static_cast<int>(exit));
  }
  return exit;
}

Exit serve(Program program, const ServeOptions& options) {
  std::vector<Game> checked;
  if (options.check_invariants) {
    checked.assign(program.games.begin(), program.games.end());
    for (Game& game : checked) {
      detail::Registry::edit(game).checks_invariants = true;
    }
    program.games = checked;
  }
  const ServerConfig config = options.config(program);
  prepare_process();
  const ServerResources resources = ServerResources::take(config, program.games);
  if (options.in_process) {
    return host_matches(program, config, resources, options.json, nullptr);
  }
  return static_cast<Exit>(supervise(
      {Server::game_threads(config), config.host.limits.hang}, [&](Supervised& supervised) {
        return static_cast<int>(reporting_failure(
            [&] { return host_matches(program, config, resources, options.json, &supervised); }));
      }));
}

}  // namespace

void add_serve_command(CommandLine& line) {
  Command& command = line.add("serve", "Host matches over TCP, UDP and WebSocket",
                              "serve --record replays --http :8080\n"
                              "serve --config server.toml --resume\n"
                              "serve --step --players 2 --matches 1");
  command.notes = "A match starts when its first player joins. Without --seed, each draws its own.";
  auto& options = command.keep<ServeOptions>();
  options.declare(command);
  command.run = [&options](const Program& program) { return serve(program, options); };
}

}  // namespace reprise::cli
