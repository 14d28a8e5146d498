#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "access/ip_address.hpp"
#include "hosting/booking.hpp"
#include "reprise/setup.hpp"
#include "reprise/state/handles.hpp"
#include "transport/address.hpp"
#include "world/inspection.hpp"

namespace reprise {

class Game;

/// What a new match is to be.
struct MatchPlan {
  std::string game;  ///< empty for the first
  MatchSetup setup;
  bool random_seed = true;  ///< each match draws its own, in place of `setup.seed`
  std::optional<Tick> ticks;
  Booking booking{};
};

/// docs/hosting.md explains each.
struct Limits {
  std::size_t matches = 256;
  std::size_t operator_matches = 16;
  std::size_t matches_per_address = 16;
  std::size_t bots = 1000;
  std::size_t entities = 100'000;
  std::size_t match_load_percent = 50;
  std::size_t connections = 4096;
  std::size_t connections_per_address = 64;
  bool limit_loopback = false;  ///< a proxy or a load test brings all its clients from there
  std::size_t spectators = 64;
  std::size_t messages_per_second = 500;
  std::size_t chat_per_minute = 30;
  std::size_t send_queue_bytes = std::size_t{1} << 20;
  std::size_t record_queue_bytes = std::size_t{64} << 20;

  std::chrono::milliseconds handshake{5'000};
  std::chrono::milliseconds silence{1'000};
  std::chrono::milliseconds timeout{10'000};
  std::chrono::milliseconds grace{30'000};
  std::chrono::milliseconds empty_match{5'000};
  std::chrono::milliseconds rewind{250};
  std::chrono::milliseconds sync{5'000};
  std::chrono::milliseconds disk_wait{200};
  std::chrono::milliseconds hang{1'000};
  std::chrono::milliseconds no_show{0};  ///< 0 for twice `grace`
  std::chrono::milliseconds drain{0};
  std::chrono::milliseconds repeat{3'600'000};
  std::chrono::milliseconds result_timeout{10'000};
  std::chrono::milliseconds last_results{5'000};

  std::chrono::milliseconds wait_for_no_shows() const {
    return no_show.count() != 0 ? no_show : std::max(2 * grace, std::chrono::milliseconds(1'000));
  }
};

struct StepMode {
  bool enabled = false;
  int players = 0;  ///< how many seats must be taken before tick 0; 0 for all
  int decide_every = 1;
  std::chrono::milliseconds deadline{5'000};
};

/// What match logic is told.
struct HostConfig {
  MatchPlan plan;
  Limits limits;
  StepMode step;
  int snapshot_rate = 20;
  std::size_t snapshot_bytes = 0;  ///< the budget of one snapshot; 0 for the encoder's own
  bool allow_rollback = false;     ///< even if the game does not say so
  bool create_on_join = true;      ///< otherwise only the admin API starts matches
  std::size_t matches = 0;         ///< stop after so many have ended; 0 for never
  bool stop_when_idle = false;     ///< stop once there has been a match and none is left
  std::vector<std::string> start;  ///< matches that begin with the server
  std::string secret;              ///< signs tokens; if empty, none is asked for
  bool open = false;               ///< players need no token even if there is a secret
  std::string other_secret{};      ///< tokens may be signed with this one too
  std::string audience{};          ///< that tokens must name; empty for any
  Metadata metadata{};             ///< of every match
  bool keeps_results = false;      ///< on disk, for someone to deliver
  /// An orchestrator hands the server out: `start` waits for that, and no match waits for ever.
  bool is_orchestrated = false;
};

/// Where results are posted.
struct ResultsConfig {
  std::string url;      ///< empty for nowhere. It may hold a password, so it is never logged
  std::string ca_file;  ///< empty for the system's authorities
};

/// Which finished replays a folder keeps. Zero is no limit.
struct RetentionConfig {
  double days = 0;
  double megabytes = 0;
};

struct ServerConfig {
  HostConfig host;
  Address listen{"127.0.0.1", 7777};
  std::optional<Address> http;
  std::vector<std::string> http_hosts;
  std::vector<std::string> http_origins;
  std::filesystem::path record;  ///< empty to record nothing
  std::size_t threads = 1;
  bool resume = false;
  bool agones = false;
  bool profile = false;  ///< `/metrics` gives the time of each phase and system
  std::vector<IpRange> trusted_proxies{};
  /// Where `host.secret` and `host.other_secret` are read again when they change.
  std::string secret_file{};
  std::string other_secret_file{};
  std::string key_secret{};  ///< that the UDP key derives from; empty for one of the server's own
  bool require_key = false;
  ResultsConfig results{};
  RetentionConfig retention{};
};

/// The game that a plan names. Rejects an unknown one.
const Game& game_of(const MatchPlan& plan, std::span<const Game> games);
/// What a match will take, known without building it. Throws InputError for a wrong plan.
inspection::MatchSize size_of(const MatchPlan& plan, std::span<const Game> games);
/// Why clients may not play this game by rollback, or an empty string if they may.
std::string rollback_problem(const Game& game, const HostConfig& config);
/// Throws InputError for options that do not go together, or that would leave a server exposed.
void check_config(const ServerConfig& config, std::span<const Game> games);

}  // namespace reprise
