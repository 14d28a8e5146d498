#include "commands/serve/serve_options.hpp"
#include "options/command.hpp"
#include "reprise/games.hpp"
#include "support/catch.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

/// What `serve` would run with. It binds nothing.
ServerConfig configured_by(const Arguments& arguments) {
  static const std::array games{games::arena(), games::paddles()};
  cli::CommandLine line;
  cli::Command& command = line.add("serve", "", "");
  cli::ServeOptions options;
  options.declare(command);
  ServerConfig config;
  command.run = [&](const cli::Program& program) {
    config = options.config(program);
    check_config(config, games);
    return cli::Exit::success;
  };
  std::vector<const char*> words{"reprise", "serve", "--log-level", "warning"};
  for (const std::string& argument : arguments) {
    words.push_back(argument.c_str());
  }
  line.run({.name = "reprise", .games = games}, static_cast<int>(words.size()), words.data());
  return config;
}

}  // namespace

TEST_CASE("a flag can take back what the file has switched on") {
  const TempFolder folder;
  const std::string file = folder.write("server.toml", "open = true\n");
  CHECK(configured_by({"--config", file}).host.open);
  CHECK_FALSE(configured_by({"--config", file, "--open=false"}).host.open);
  CHECK(configured_by({"--open=false", "--open"}).host.open);
  CHECK_THROWS_WITH(configured_by({"--open=perhaps"}), contains("--open"));
}

TEST_CASE("options for a backend are refused by name, and never with a URL's password") {
  const auto refusal = [](const Arguments& arguments) -> std::string {
    try {
      configured_by(arguments);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  };
  for (const char* url : {"ftp://a:hunter2@b/", "a:hunter2@b/", "http://", "http://a b/hunter2",
                          "http://a:hunter2@b:99999/", "file:///hunter2"}) {
    CHECK_THAT(refusal({"--results-url", url}), contains("--results-url") && !contains("hunter2"));
  }
  CHECK_THAT(refusal({"--metadata", "a"}), contains("KEY=VALUE"));
  CHECK_THAT(refusal({"--metadata", "tick_limit=1"}), contains("'tick_limit' is a key that"));
  CHECK_THAT(refusal({"--trusted-proxy", "10.0.0.0/33"}), contains("--trusted-proxy"));
  CHECK_THAT(refusal({"--audience", "game"}), contains("--secret-file"));
  CHECK_THAT(refusal({"--keep-days", "1"}), contains("--record"));
}

TEST_CASE("a server listens on loopback, and a public address needs a secret or --open") {
  const TempFolder folder;
  CHECK(configured_by({}).listen.text() == "127.0.0.1:7777");
  for (const std::string flag : {"--listen", "--http"}) {
    CHECK_THROWS_WITH(configured_by({flag, "0.0.0.0:7777"}), contains("--secret-file"));
    CHECK_THROWS_WITH(configured_by({flag, "[::]:7777"}), contains("--open"));
    CHECK(configured_by({flag, "0.0.0.0:7777", "--open"}).host.open);
    const std::string secret = folder.write("secret", "sixteen bytes or more");
    CHECK_FALSE(configured_by({flag, "0.0.0.0:7777", "--secret-file", secret}).host.open);
  }
}

TEST_CASE("a server takes its engine rules from a flag or from its file") {
  const TempFolder folder;
  CHECK(configured_by({"--engine-rules", "1"}).host.plan.setup.engine_rules == 1);
  const std::string file = folder.write("old.toml", "engine-rules = 1");
  CHECK(configured_by({"--config", file}).host.plan.setup.engine_rules == 1);
  CHECK_THROWS_WITH(configured_by({"--config", folder.write("new.toml", "engine-rules = 9")}),
                    contains("new.toml:1") && contains("versions 1 to 2"));
}

TEST_CASE("options that do not go together are refused") {
  CHECK_THROWS_WITH(configured_by({"--resume"}), contains("needs --record"));
  CHECK_THROWS_WITH(configured_by({"--players", "2"}), contains("add --step"));
  CHECK_THROWS_WITH(configured_by({"--deadline", "2"}), contains("add --step"));
  CHECK_THROWS_WITH(configured_by({"--step", "--players", "9"}), contains("8 seats"));
  CHECK_THROWS_WITH(configured_by({"--no-create"}), contains("no match could ever start"));
  CHECK_THROWS_WITH(configured_by({"--secret-file", ""}), contains("cannot read the secret"));
}

TEST_CASE("flags override a configuration file, whose paths are its own folder's") {
  const TempFolder folder;
  const std::string file = folder.write("etc/server.toml",
                                        "\xEF\xBB\xBF# typed on Windows\r\n"
                                        "Listen = \"127.0.0.1:1\"\r\n"
                                        "threads = 3\r\n"
                                        "record = \"replays\"\r\n"
                                        "resume = true\r\n"
                                        "open = false\r\n"
                                        "start = [\"a\", \"b\"]\r\n"
                                        "snapshot_rate = \"30\"\r\n"
                                        "[settings]\r\n"
                                        "walk_speed = 4.5\r\n"
                                        "seats = 2\r\n"
                                        "[limits]\r\n"
                                        "grace_ms = 1_000\r\n"
                                        "limit-loopback = true\r\n");
  const ServerConfig config = configured_by({"--threads", "2", "--config", file, "--set", "seats=4",
                                             "--start", "c", "--limit", "matches=9"});
  CHECK(config.listen.port == 1);
  CHECK(config.threads == 2);
  CHECK(config.record == folder / "etc/replays");
  CHECK((config.resume && !config.host.open && config.host.limits.limit_loopback));
  CHECK(config.host.start == Arguments{"c"});
  CHECK(config.host.snapshot_rate == 30);
  CHECK(config.host.plan.random_seed);
  CHECK(config.host.plan.setup.settings ==
        std::vector<SettingValue>{{"seats", "2"}, {"walk_speed", "4.5"}, {"seats", "4"}});
  CHECK(config.host.limits.grace.count() == 1000);
  CHECK(config.host.limits.matches == 9);
}

TEST_CASE("a wrong configuration file names its line and the nearest word") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"\nthraeds = 2", ":2: unknown key 'thraeds'; did you mean 'threads'?"},
      {"threads = 0", ":1: threads: expected a whole number from 1 to 256"},
      {"threads = [1]", ":1: expected one value"},
      {"open = \"no\"", ":1: 'open' must be true or false"},
      {"listen = \"nowhere\"", ":1: listen: 'nowhere' is not an address"},
      {"game = \"arean\"", ":1: unknown game 'arean'; did you mean 'arena'?"},
      {"[set]\n\nseets = 2", ":3: unknown setting 'seets'; did you mean 'seats'?"},
      {"[limits]\ngrace = 2", ":2: limit: unknown limit 'grace'"},
      {"[limits]\nrewind_ms = 251", ":2: limit: rewind_ms: expected a whole number from 0 to 250"},
      {"\n\nlisten = ", ":3: "},
  }));
  const TempFolder folder;
  CHECK_THROWS_WITH(configured_by({"--config", folder.write("s.toml", text)}),
                    contains("s.toml" + message));
}

}  // namespace reprise::test
