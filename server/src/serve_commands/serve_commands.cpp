#include <sys/resource.h>

#include <csignal>
#include <ctime>

#include "access/tokens.hpp"
#include "cli/command.hpp"
#include "cli/commands.hpp"
#include "cli/log.hpp"
#include "cli/terminal.hpp"
#include "hosting/server.hpp"
#include "json/json_writer.hpp"
#include "serve_commands/event_printer.hpp"
#include "serve_commands/serve_options.hpp"

namespace reprise::cli {
namespace {

void prepare_process() {
  // A closed pipe or a file that is too large should fail a write, and not end every match.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
}

void announce_server(const Program& program, const ServerConfig& config, const Server& server,
                     bool as_json) {
  const std::string listen = server.listen_address().text();
  const std::optional<Address> http = server.http_address();
  if (as_json) {
    std::string line;
    JsonWriter json(line);
    json.begin_object().field("event", "ready").field("listen", listen);
    json.field("http", http ? std::optional(http->text()) : std::nullopt).end_object();
    print_line(line);
    return;
  }
  print_line("Serving " + program.game(config.host.plan.game).name + " on " +
             styled(Style::cyan, listen) + " (TCP and UDP). Ctrl-C stops.");
  print_line(config.record.empty() ? "  Not recording; add --record DIR to keep replays."
                                   : "  Recording in " + printable(config.record.string()));
  if (http) {
    print_line("  Play or watch: " + styled(Style::cyan, "http://" + http->text() + '/'));
  }
  const bool needs_token = !config.host.secret.empty() && !config.host.open;
  print_line("  Add bots: " + program.name + " bot --connect " + listen + " --count 4" +
             (needs_token ? " --token TOKEN" : ""));
}

Exit serve(const Program& program, const ServeOptions& options) {
  const ServerConfig config = options.config(program);
  prepare_process();
  EventPrinter printer(options.json);
  Server server(program.games, config, [&printer](const HostEvent& event) { printer.add(event); });
  announce_server(program, config, server, options.json);
  printer.start();
  return server.run() ? Exit::success : Exit::io_failed;
}

struct TokenOptions {
  std::string secret_file;
  Claims claims;
  std::int64_t seconds = 3600;
  bool json = false;
};

Exit print_token(const TokenOptions& options) {
  Claims claims = options.claims;
  for (const auto& [flag, name] : {std::pair{"--match", claims.match}, {"--name", claims.name}}) {
    if (const std::string problem = name.empty() ? "" : name_problem(name); !problem.empty()) {
      reject(std::string(flag) + ": " + problem);
    }
  }
  claims.expires = std::time(nullptr) + options.seconds;
  const std::string token = mint_token(read_secret_file(options.secret_file), claims);
  std::string line;
  JsonWriter(line)
      .begin_object()
      .field("token", token)
      .field("expires", claims.expires)
      .end_object();
  print_line(options.json ? line : token);
  return Exit::success;
}

void add_token_command(CommandLine& line) {
  Command& command = line.add("token", "Mint an expiring token for a server that has a secret",
                              "token --secret-file secret --match final --name Ada\n"
                              "token --secret-file secret --admin --seconds 600");
  auto& options = command.keep<TokenOptions>();
  command.option("--secret-file FILE", options.secret_file, "The server's secret").required();
  command.option("--match NAME", options.claims.match, "The only match that it may join");
  command.option("--name NAME", options.claims.name, "The name that it plays under");
  command.flag("--admin", options.claims.admin, "It may also use the admin API");
  command.option("--seconds S", options.seconds, "How long it lasts").range(1, 366 * 86'400.0);
  command.json_flag(options.json);
  command.run = [&options](const Program&) { return print_token(options); };
}

}  // namespace

void add_serve_commands(CommandLine& line) {
  Command& command = line.add("serve", "Host matches over TCP, UDP and WebSocket",
                              "serve --record replays --http :8080\n"
                              "serve --config server.toml --resume\n"
                              "serve --step --players 2 --matches 1");
  command.notes = "A match starts when its first player joins. Without --seed, each draws its own.";
  auto& options = command.keep<ServeOptions>();
  options.declare(command);
  command.run = [&options](const Program& program) { return serve(program, options); };
  add_token_command(line);
}

}  // namespace reprise::cli
