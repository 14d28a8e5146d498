#include <ctime>

#include "access/secret_file.hpp"
#include "access/tokens.hpp"
#include "commands/commands.hpp"
#include "console/log.hpp"
#include "console/terminal.hpp"
#include "json/user_json.hpp"
#include "reprise/input/record.hpp"
#include "udp/packet.hpp"
#include "wire/messages.hpp"

namespace reprise::cli {
namespace {

struct TokenOptions {
  std::string secret_file;
  Claims claims;
  std::optional<std::string> user;
  std::vector<std::string> loadout;
  std::vector<std::string> audiences;
  std::optional<std::string> key_file;
  std::int64_t seconds = 3600;
  bool json = false;
};

Claims claims_to_mint(const TokenOptions& options) {
  Claims claims = options.claims;
  for (const auto& [flag, name] : {std::pair{"--match", claims.match}, {"--name", claims.name}}) {
    if (const std::string problem = name.empty() ? "" : name_problem(name); !problem.empty()) {
      reject(std::string(flag) + ": " + problem);
    }
  }
  if (options.user) {
    set_user_id(claims.user, *options.user);
  }
  for (const std::string& item : options.loadout) {
    const auto [name, value] = split_assignment(item);
    add_to_loadout(claims.user, name, value);
  }
  if (!options.audiences.empty()) {
    claims.audiences = options.audiences;
  }
  claims.expires = std::time(nullptr) + options.seconds;
  return claims;
}

Exit print_token(const TokenOptions& options) {
  const Claims claims = claims_to_mint(options);
  const auto warn = [](const std::string& what) { log_warning(what); };
  std::string token = mint_token(read_secret_file(options.secret_file, warn), claims);
  std::string line;
  JsonWriter json(line);
  json.begin_object().field("expires", claims.expires);
  if (options.key_file) {
    const std::string key =
        udp::key_text(udp::KeyPair::derive(read_secret_file(*options.key_file)).open);
    token += udp::key_separator + key;
    json.field("server_key", key);
  }
  if (token.size() > wire::max_token_bytes) {
    reject("the token would be longer than the " + std::to_string(wire::max_token_bytes) +
           " bytes that a server takes");
  }
  json.field("token", token).end_object();
  print_line(options.json ? line : token);
  return Exit::success;
}

}  // namespace

void add_token_command(CommandLine& line) {
  Command& command = line.add("token", "Mint an expiring token for a server that has a secret",
                              "token --secret-file secret --match final --user u17 --name Ada\n"
                              "token --secret-file secret --admin --seconds 600");
  auto& options = command.keep<TokenOptions>();
  command.option("--secret-file FILE", options.secret_file, "The server's secret").required();
  command.option("--match NAME", options.claims.match, "The only match that it may join");
  command.option("--name NAME", options.claims.name, "The name that it plays under");
  command.option("--user ID", options.user, "The user that it plays as");
  command.option("--team N", options.claims.user.team, "That user's team").range(0, 1e6);
  command.option("--loadout KEY=VALUE", options.loadout, "An item of its loadout; repeatable");
  command.option("--audience NAME", options.audiences, "A server's --audience; repeatable");
  command.option("--key-file FILE", options.key_file,
                 "A server's --key-file, to put its public key beside the token");
  command.flag("--admin", options.claims.admin, "It may also use the admin API");
  command.option("--seconds SECONDS", options.seconds, "How long it lasts")
      .range(1, 366 * 86'400.0);
  command.json_flag(options.json);
  command.run = [&options](const Program&) { return print_token(options); };
}

}  // namespace reprise::cli
