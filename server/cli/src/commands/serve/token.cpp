#include <ctime>

#include "access/tokens.hpp"
#include "commands/commands.hpp"
#include "console/terminal.hpp"
#include "json/json_writer.hpp"
#include "reprise/input/record.hpp"

namespace reprise::cli {
namespace {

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

}  // namespace

void add_token_command(CommandLine& line) {
  Command& command = line.add("token", "Mint an expiring token for a server that has a secret",
                              "token --secret-file secret --match final --name Ada\n"
                              "token --secret-file secret --admin --seconds 600");
  auto& options = command.keep<TokenOptions>();
  command.option("--secret-file FILE", options.secret_file, "The server's secret").required();
  command.option("--match NAME", options.claims.match, "The only match that it may join");
  command.option("--name NAME", options.claims.name, "The name that it plays under");
  command.flag("--admin", options.claims.admin, "It may also use the admin API");
  command.option("--seconds SECONDS", options.seconds, "How long it lasts")
      .range(1, 366 * 86'400.0);
  command.json_flag(options.json);
  command.run = [&options](const Program&) { return print_token(options); };
}

}  // namespace reprise::cli
