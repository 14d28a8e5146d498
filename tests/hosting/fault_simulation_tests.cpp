// The real host, client and recorder, on a fake clock, network and disk that fail by the seed.
// REPRISE_SEEDS=FIRST:COUNT picks other seeds than 0:200.

#include <algorithm>
#include <cstdlib>
#include <set>

#include "link/link.hpp"
#include "reprise/games.hpp"
#include "rig.hpp"
#include "sockets/listener.hpp"

namespace reprise::test {
namespace {

constexpr Instant fault_time = 11s;
/// The last press comes when all has had time to mend, and the match ends after it.
constexpr Instant last_press_time = 18s;
constexpr Tick simulated_ticks = 21 * 60;

/// What the seeds have exercised between them.
struct FaultCounts {
  int cuts = 0;
  int stalls = 0;
  int crashes = 0;
  int torn_writes = 0;
  std::uint64_t reconnects = 0;
  std::size_t presses = 0;
};

/// A client's end of a pipe, which carries either a stream or datagrams.
class PipeSocket final : public ClientSocket {
 public:
  explicit PipeSocket(std::shared_ptr<Pipe> pipe) : pipe_(std::move(pipe)) {}
  ~PipeSocket() override { pipe_->up.ended |= !pipe_->cut; }

  std::optional<std::string> read(const udp::Emit& deliver) override {
    return pipe_->read(pipe_->down, deliver) ? std::nullopt : std::optional<std::string>("reset");
  }
  void write(ByteView bytes) override { pipe_->write(pipe_->up, bytes); }

 private:
  std::shared_ptr<Pipe> pipe_;
};

/// Presses each control once, in order, so that a replay shows which presses it holds.
struct SimulatedPlayer {
  SimulatedPlayer(ClientOptions given, Instant now, ClientLink::Dial dial)
      : options(std::move(given)), session(options, now), link(options, std::move(dial)) {}

  ClientOptions options;
  ClientSession session;
  ClientLink link;
  std::shared_ptr<Pipe> pipe;
  std::vector<Control> pressed;
  bool holding = false;
  bool done = false;
  bool struck_unseated = false;  ///< by a fault, before its first Welcome

  void press() {
    let_go();
    pressed.push_back(static_cast<Control>(axis_count + pressed.size()));
    session.send(InputEvent::down(pressed.back()));
    holding = true;
  }
  void let_go() {
    if (std::exchange(holding, false)) {
      session.send(InputEvent::up(pressed.back()));
    }
  }
};

class FaultSimulation {
 public:
  FaultSimulation(std::uint64_t seed, std::span<const Game> games, FaultCounts& counts)
      : random_(seed),
        rig_(config_for(seed), games, 2),
        counts_(counts),
        may_crash_(seed % 3 != 0) {
    listener_.emplace(*rig_.host, rig_.config.limits.send_queue_bytes);
    for (const std::string name : {"Ada", "Bob", "Cy"}) {
      add_player(name);
    }
  }

  void run() {
    const Instant start = rig_.now;
    while (std::ranges::any_of(players_, [](const auto& each) { return each.session.active(); })) {
      const Instant elapsed = rig_.now - start;
      if (elapsed > 2min) {
        FAIL("the match does not end");
      }
      if (elapsed < fault_time && safe_bytes_ != 0 && one_in(100)) {
        inject_fault();
      }
      run_server(elapsed);
      for (SimulatedPlayer& player : players_) {
        play(player, elapsed);
        player.link.poll(player.session, rig_.now);
      }
    }
    const std::vector<TickRecord> records = rig_.finish();
    REQUIRE(records.size() == simulated_ticks);
    for (SimulatedPlayer& player : players_) {
      check_player(player, records);
    }
  }

 private:
  static HostConfig config_for(std::uint64_t seed) {
    HostConfig config;
    config.plan = {
        .setup = {.seed = seed, .bots = 1}, .random_seed = false, .ticks = simulated_ticks};
    config.plan.setup.settings = {{"warmup", "0"},
                                  {"boxes", "4"},
                                  {"seats", "16"},
                                  {"stand_ins", seed % 2 == 0 ? "true" : "false"}};
    config.matches = 1;
    return config;
  }

  bool one_in(std::uint64_t count) { return random_() % count == 0; }
  Instant up_to(Instant most) {
    return Instant(random_() % static_cast<std::uint64_t>(most.count()));
  }

  void add_player(const std::string& name) {
    ClientOptions options{.address = "simulation:1", .match = "m", .players = {{name}}};
    options.udp = one_in(2);
    options.connect_timeout = 30s;
    options.link = {.round_trip = std::chrono::milliseconds(random_() % 120),
                    .jitter = std::chrono::milliseconds(random_() % 30),
                    .loss = one_in(2) ? 0.1 : 0,
                    .seed = random_()};
    const std::size_t index = players_.size();
    players_.emplace_back(options, rig_.now, [this, index] { return dial(players_[index]); });
  }

  std::unique_ptr<ClientSocket> dial(SimulatedPlayer& player) {
    player.pipe = std::make_shared<Pipe>(rig_.now);
    if (player.options.udp) {
      ports_.push_back(player.pipe);
    } else if (rig_.host) {
      rig_.host->accept(server_end(player.pipe));
    } else {
      player.pipe->down.ended = true;
    }
    return std::make_unique<PipeSocket>(player.pipe);
  }

  void inject_fault() {
    SimulatedPlayer& victim = players_[random_() % players_.size()];
    Pipe& pipe = *victim.pipe;
    const std::uint64_t kind = random_() % 8;
    if (kind < 3) {
      // What was under way is lost, and either end may be left to find out by itself.
      ++counts_.cuts;
      victim.struck_unseated |= victim.session.match().seats.empty();
      pipe.cut = true;
      pipe.up = {.ended = one_in(2)};
      pipe.down = {.ended = one_in(2)};
    } else if (kind < 5) {
      ++counts_.stalls;
      pipe.stalled_until = rig_.now + up_to(2500ms);
    } else if (kind == 5) {
      server_wakes_at_ = std::max(server_wakes_at_, rig_.now + up_to(1s));
    } else if (may_crash_ && rig_.host) {
      crash();
    }
  }

  void crash() {
    ++counts_.crashes;
    crashed_ = true;
    for (SimulatedPlayer& player : players_) {
      player.struck_unseated |= player.session.match().seats.empty();
    }
    rig_.crash();
    listener_.reset();
    server_wakes_at_ = rig_.now + up_to(1500ms);
    if (one_in(2)) {
      // A write that was cut short, or a power cut that left zeros or noise in place of the rest.
      ++counts_.torn_writes;
      Bytes& file = rig_.disk.only_file();
      file.resize(
          std::max(safe_bytes_, file.size() - std::min<std::size_t>(random_() % 900, file.size())));
      const bool zeros = one_in(2);
      for (std::uint64_t junk = one_in(2) ? 0 : random_() % 300; junk > 0; --junk) {
        file.push_back(static_cast<std::byte>(zeros ? 0 : random_()));
      }
    }
  }

  void run_server(Instant elapsed) {
    constexpr Instant step = 8ms;
    if (rig_.now < server_wakes_at_) {
      rig_.now += step;
      return;
    }
    if (!rig_.host) {
      rig_.start();
      REQUIRE(rig_.host->listings().size() == 1);
      listener_.emplace(*rig_.host, rig_.config.limits.send_queue_bytes);
    }
    for (std::uint32_t port = 0; port < ports_.size(); ++port) {
      ports_[port]->read(ports_[port]->up, [&](ByteView datagram) {
        listener_->take({.port = port}, datagram, rig_.now);
      });
    }
    rig_.run_for(step);
    udp::Batch batch;
    listener_->flush(rig_.now, batch);
    for (const udp::Batch::Entry& entry : batch.entries) {
      ports_[entry.peer.port]->write(ports_[entry.peer.port]->down, batch.datagram(entry));
    }
    // The header has been synced by now. Later joins may still be lost.
    if (safe_bytes_ == 0 && elapsed > 100ms && !rig_.disk.files.empty()) {
      safe_bytes_ = rig_.disk.only_file().size();
    }
  }

  void play(SimulatedPlayer& player, Instant elapsed) {
    if (player.session.status() == ClientStatus::connecting || player.done) {
      return;
    }
    if (elapsed >= last_press_time) {
      player.press();
      player.let_go();
      player.done = true;
    } else if (one_in(30) && axis_count + player.pressed.size() + 1 < control_names().size()) {
      player.press();
    } else if (one_in(20)) {
      player.let_go();
    } else if (one_in(4)) {
      player.session.send(InputEvent::look(3_deg, {}));
    }
  }

  void check_player(SimulatedPlayer& player, const std::vector<TickRecord>& records) {
    INFO(player.options.players[0].name << (player.options.udp ? " on UDP: " : " on TCP: ")
                                        << player.session.problem());
    if (player.struck_unseated && player.session.match().seats.empty()) {
      return;  // It does not say Hello again, which could take a second seat.
    }
    if (player.session.status() == ClientStatus::failed) {
      REQUIRE(crashed_);  // which lost its join
      REQUIRE_THAT(player.session.problem(), contains("was given up"));
      return;
    }
    std::vector<Control> applied;
    std::set<std::uint32_t> held;
    for (const TickRecord& record : records) {
      for (const auto& [seat, event] : record.events) {
        if (seat == player.session.match().seats.at(0)) {
          follow(event, applied, held);
        }
      }
    }
    REQUIRE(std::ranges::adjacent_find(applied, std::greater_equal()) == applied.end());
    REQUIRE(!applied.empty());
    REQUIRE(applied.back() == player.pressed.back());
    REQUIRE((crashed_ || applied == player.pressed));
    REQUIRE(held.empty());
    counts_.presses += applied.size();
    counts_.reconnects += player.session.stats().reconnects;
  }

  static void follow(const InputEvent& event, std::vector<Control>& applied,
                     std::set<std::uint32_t>& held) {
    using enum InputEvent::Verb;
    if (event.verb == down) {
      applied.push_back(static_cast<Control>(event.target));
    }
    if (event.verb == down || event.verb == repeat) {
      held.insert(event.target);
    } else if (event.verb == up) {
      held.erase(event.target);
    } else if (event.verb == release) {
      held.clear();
    }
  }

  std::mt19937_64 random_;
  Rig rig_;
  FaultCounts& counts_;
  std::optional<udp::Listener> listener_;
  std::vector<std::shared_ptr<Pipe>> ports_;
  std::deque<SimulatedPlayer> players_;
  Instant server_wakes_at_{};
  std::size_t safe_bytes_ = 0;
  bool may_crash_;
  bool crashed_ = false;
};

}  // namespace

TEST_CASE("under seeded faults every recording verifies, and no press is applied twice",
          "[faults]") {
#ifdef NDEBUG
  const char* const usual_seeds = "0:200";
#else
  const char* const usual_seeds = "0:8";  // Unoptimised and sanitized, each takes seconds.
#endif
  const char* const range = std::getenv("REPRISE_SEEDS");
  const std::string seeds = range == nullptr ? usual_seeds : range;
  const std::uint64_t first = std::stoull(seeds);
  const std::uint64_t count = std::stoull(seeds.substr(seeds.find(':') + 1));

  const std::array games{games::arena()};
  FaultCounts counts;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    INFO("REPRISE_SEEDS=" << seed << ":1");
    FaultSimulation(seed, games, counts).run();
  }
  if (range != nullptr) {
    WARN(count << " seeds: " << counts.cuts << " cuts, " << counts.stalls << " stalls, "
               << counts.crashes << " crashes, " << counts.torn_writes << " torn writes, "
               << counts.reconnects << " reconnects, " << counts.presses << " presses");
  } else {
    const bool full = count == 200;
    CHECK(std::min({counts.cuts, counts.stalls, counts.crashes, counts.torn_writes}) >
          (full ? 100 : 4));
    CHECK(counts.reconnects > (full ? 1000U : 30U));
  }
}

TEST_CASE("a client whose abandoned Hello arrives late takes its seat back again") {
  const std::array games{games::arena()};
  FaultCounts counts;
  FaultSimulation(5113, games, counts).run();
  CHECK(counts.reconnects > 0);
}

}  // namespace reprise::test
