#include "commands/serve/serve_options.hpp"

#include <algorithm>
#include <utility>
#include <variant>

#include "access/secret_file.hpp"
#include "console/log.hpp"
#include "http/http_client.hpp"
#include "io/files.hpp"
#include "options/command.hpp"
#include "reprise/error.hpp"
#include "text/words.hpp"

namespace reprise::cli {
namespace {

struct LimitKey {
  std::string_view name;
  std::variant<std::size_t Limits::*, std::chrono::milliseconds Limits::*, bool Limits::*> member;
  double least = 0;
  double most = 0;
};

constexpr double day_ms = 86'400'000;

constexpr std::array<LimitKey, 28> limit_keys{{
    {"matches", &Limits::matches, 1, 1e5},
    {"operator_matches", &Limits::operator_matches, 0, 1e5},
    {"matches_per_address", &Limits::matches_per_address, 1, 1e5},
    {"bots", &Limits::bots, 0, max_bots},
    {"entities", &Limits::entities, 1, 1e7},
    {"match_load_percent", &Limits::match_load_percent, 1, 1e4},
    {"connections", &Limits::connections, 1, 1e6},
    {"connections_per_address", &Limits::connections_per_address, 1, 1e6},
    {"limit_loopback", &Limits::limit_loopback},
    {"spectators", &Limits::spectators, 0, 1e6},
    {"messages_per_second", &Limits::messages_per_second, 1, 1e6},
    {"chat_per_minute", &Limits::chat_per_minute, 0, 6000},
    {"send_queue_bytes", &Limits::send_queue_bytes, 1024, 1 << 30},
    {"record_queue_bytes", &Limits::record_queue_bytes, 1024, 1 << 30},
    {"handshake_ms", &Limits::handshake, 1, day_ms},
    {"silence_ms", &Limits::silence, 50, day_ms},
    {"timeout_ms", &Limits::timeout, 50, day_ms},
    {"grace_ms", &Limits::grace, 0, day_ms},
    {"empty_match_ms", &Limits::empty_match, 0, day_ms},
    {"rewind_ms", &Limits::rewind, 0, 250},
    {"sync_ms", &Limits::sync, 10, day_ms},
    {"disk_wait_ms", &Limits::disk_wait, 0, day_ms},
    {"hang_ms", &Limits::hang, 100, day_ms},
    {"no_show_ms", &Limits::no_show, 1, day_ms},
    {"drain_ms", &Limits::drain, 0, day_ms},
    {"repeat_ms", &Limits::repeat, 0, day_ms},
    {"result_timeout_ms", &Limits::result_timeout, 100, day_ms},
    {"last_results_ms", &Limits::last_results, 0, day_ms},
}};

void store_limit(const LimitKey& key, const std::string& text, Limits& limits) {
  Option reader;
  std::visit(
      [&]<class T>(T Limits::* member) {
        if constexpr (std::is_same_v<T, bool>) {
          limits.*member = reader.choices({"true", "false"}).read_text(text) == "true";
        } else {
          limits.*member = T(reader.range(key.least, key.most).read_unsigned(text, UINT32_MAX));
        }
      },
      key.member);
}

void set_limit(const std::string& assignment, Limits& limits) {
  split_assignment(assignment);
  SettingValue limit = parse_setting(assignment);
  std::ranges::replace(limit.name, '-', '_');
  std::vector<std::string_view> names;
  for (const LimitKey& key : limit_keys) {
    if (same_word(key.name, limit.name)) {
      try {
        store_limit(key, limit.text, limits);
      } catch (const InputError& error) {
        reject(std::string(key.name) + ": " + error.what());
      }
      return;
    }
    names.push_back(key.name);
  }
  reject(unknown_word("limit", limit.name, names));
}

/// Declares an option that is parsed as it is stored, so that an error in a file has its line.
Option& parsed_option(Command& command, std::string_view usage, std::string help,
                      std::function<void(const std::string&)> parse) {
  Option& option = command.option(usage, command.keep<std::string>(), std::move(help));
  option.store = [take = std::move(parse)](const Option&, const std::string& text) { take(text); };
  return option;
}

}  // namespace

void ServeOptions::declare(Command& command) {
  HostConfig& host = config_.host;
  declare_config_file(command);
  parsed_option(command, "--listen HOST:PORT", "For TCP and UDP; port 0 picks a free one",
                [this](const std::string& text) { config_.listen = Address::parse(text); })
      .usual = config_.listen.text();
  parsed_option(command, "--http HOST:PORT",
                "For the web page, WebSocket, health, metrics and admin API",
                [this](const std::string& text) { config_.http = Address::parse(text); });
  command.option("--record DIR", record_, "Record every match in this folder");
  command.flag("--resume", config_.resume, "Go on with the folder's unfinished matches");
  command.option("--keep-days DAYS", config_.retention.days, "Remove finished replays once so old")
      .range(0, 1e5);
  command
      .option("--keep-megabytes N", config_.retention.megabytes,
              "Remove the oldest finished replays while all take more")
      .range(0, 1e12);
  match_.declare(command);
  command.option("--matches N", host.matches, "Host so many matches, and then exit").range(1, 1e9);
  command.option("--start NAME", host.start, "Start this match at once; repeatable");
  command.flag("--no-create", no_create_, "Players may join matches, but not start them");
  command.option("--threads N", config_.threads, "Spread matches over so many").range(1, 256);
  command.option("--snapshot-rate HZ", host.snapshot_rate, "Snapshots a second").range(1, 240);
  command.option("--snapshot-bytes N", host.snapshot_bytes, "A client's budget for each snapshot")
      .range(100, 1 << 22);
  command.flag("--allow-rollback", host.allow_rollback,
               "Let clients play by rollback, which shows them all of the state");
  command.flag("--check-invariants", check_invariants,
               "End a match, as if it threw, on the tick that breaks one of its game's invariants");
  command.flag("--profile", config_.profile, "Give the time of each phase and system in /metrics");
  declare_step_mode(command);
  declare_access(command);
  declare_backend(command);
  parsed_option(command, "--limit KEY=VALUE", "Change a limit, such as grace_ms; repeatable",
                [&host](const std::string& text) { set_limit(text, host.limits); })
      .repeats = true;
  command.flag("--agones", config_.agones, "Report to the Agones sidecar");
  command.flag("--in-process", in_process,
               "Fork no worker, for a debugger; a crash then ends the server");
  command.flag("--json", json, "Print a line of JSON for each event");
}

/// Options are stored in the order of their declaration, so every flag overrides the file.
void ServeOptions::declare_config_file(Command& command) {
  parsed_option(command, "--config FILE", "A TOML file whose keys are these flags",
                [this, &command](const std::string& path) {
                  file_entries_ = apply_config_file(path, command);
                  file_levels_ = std::exchange(match_.levels, {});
                  file_start_ = std::exchange(config_.host.start, {});
                });
}

void ServeOptions::declare_step_mode(Command& command) {
  StepMode& step = config_.host.step;
  command.flag("--step", step.enabled, "No clock: play a tick as soon as every seat has answered");
  command.option("--players N", step.players, "With --step: wait for so many, not for every seat")
      .range(1, max_seats);
  command.option("--decide-every N", step.decide_every, "With --step: ticks for each answer")
      .range(1, 3600);
  command
      .option("--deadline SECONDS", deadline_, "With --step: a slower answer forfeits (default 5)")
      .range(0.001, 86'400);
}

void ServeOptions::declare_access(Command& command) {
  command.option("--secret-file FILE", secret_file_, "Ask for tokens signed with this secret");
  command.option("--other-secret-file FILE", config_.other_secret_file,
                 "Take tokens signed with this one too, to rotate secrets");
  command.option("--audience NAME", config_.host.audience, "Take only tokens whose `aud` has this");
  command.option("--key-file FILE", key_file_, "A secret that the server's UDP key derives from");
  command.flag("--require-key", config_.require_key,
               "On --listen, take only UDP clients that have the server's key");
  command.flag("--open", config_.host.open, "Let anyone play, even on a public address");
  command.option("--http-host NAME", config_.http_hosts, "A DNS name of this server; repeatable");
  command.option("--http-origin URL", config_.http_origins,
                 "Another site whose pages may call this server; repeatable");
  parsed_option(
      command, "--trusted-proxy ADDRESS",
      "Believe this address or range as to who a client is; repeatable",
      [this](const std::string& text) { config_.trusted_proxies.push_back(IpRange::parse(text)); })
      .repeats = true;
}

void ServeOptions::declare_backend(Command& command) {
  parsed_option(command, "--metadata KEY=VALUE", "Label every replay and result; repeatable",
                [this](const std::string& text) {
                  const auto [key, value] = split_assignment(text);
                  add_metadata(config_.host.metadata, key, value);
                })
      .repeats = true;
  parsed_option(command, "--results-url URL", "POST each match's result here, until it is taken",
                [this](const std::string& text) {
                  check_url(text);
                  config_.results.url = text;
                });
  command.option("--results-ca-file FILE", config_.results.ca_file,
                 "Trust these authorities for it, and not the system's");
}

void ServeOptions::read_secrets(ServerConfig& config) const {
  const auto warn = [](const std::string& what) { log_warning(what); };
  if (secret_file_) {
    config.secret_file = *secret_file_;
    config.host.secret = read_secret_file(*secret_file_, warn);
  }
  if (!config.other_secret_file.empty()) {
    config.host.other_secret = read_other_secret_file(config.other_secret_file, warn);
  }
  if (key_file_) {
    config.key_secret = read_secret_file(*key_file_);
    if (config.key_secret == config.host.secret) {
      reject(
          "--key-file holds the secret of --secret-file, so whoever mints tokens could pose as the "
          "server; give it one of its own");
    }
  }
}

/// A game and its settings can be judged only once both the file and the flags have been read.
void ServeOptions::check_file_entries(const Program& program) const {
  for (const ConfigEntry& entry : file_entries_) {
    try {
      if (entry.flag == "--game") {
        choose_game(program.games, entry.value);
      } else if (entry.flag == "--engine-rules" && match_.engine_rules &&
                 entry.value == std::to_string(*match_.engine_rules)) {
        MatchOptions{.engine_rules = match_.engine_rules}.setup(program);
      } else if (entry.flag == "--set" &&
                 (match_.game.empty() || find_game(program.games, match_.game))) {
        MatchOptions{.game = match_.game, .settings = {entry.value}}.setup(program);
      }
    } catch (const InputError& error) {
      reject(entry.where + ": " + error.what());
    }
  }
}

ServerConfig ServeOptions::config(const Program& program) const {
  check_file_entries(program);
  MatchOptions match = match_;
  match.levels = match.levels.empty() ? file_levels_ : match.levels;

  ServerConfig config = config_;
  config.record = record_;
  HostConfig& host = config.host;
  host.plan = {match.game, match.setup(program), !match.seed, match.ticks};
  host.start = host.start.empty() ? file_start_ : host.start;
  host.create_on_join = !no_create_;
  host.stop_when_idle = config.agones && host.matches == 0;
  if (deadline_) {
    host.step.deadline =
        std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(*deadline_));
  }
  if (!host.step.enabled && (host.step.players != 0 || host.step.decide_every != 1 || deadline_)) {
    reject("--players, --decide-every and --deadline are for step mode; add --step");
  }
  read_secrets(config);
  if (const std::string& path = config.results.ca_file;
      !path.empty() &&
      read_text_file(path, "file of authorities", std::size_t{1} << 24U).find("-----BEGIN") ==
          std::string::npos) {
    reject("--results-ca-file " + quoted_path(path) + " holds no certificate in PEM form");
  }
  if (!config.results.url.empty() && config.record.empty()) {
    log_warning("without --record, results that wait for --results-url are lost with the server");
  }
  return config;
}

}  // namespace reprise::cli
