#include "fault_simulation.hpp"

#include <algorithm>
#include <set>

#include "checks/verify.hpp"
#include "message_checks.hpp"
#include "reprise/games.hpp"
#include "rig.hpp"
#include "simulated_player.hpp"
#include "sockets/listener.hpp"
#include "wire_tap.hpp"

namespace reprise::test {
namespace {

constexpr Instant fault_time = 8s;
/// The last press comes when all has had time to mend, and the match ends after it.
constexpr Instant last_press_time = 15s;
constexpr int match_seconds = 17;
/// The wait for the disk, with the catching up after each of a few stalls of the server.
constexpr Instant longest_unshown = 1700ms;

class FaultSimulation {
 public:
  FaultSimulation(std::uint64_t seed, std::span<const Game> games, FaultCounts& counts,
                  Planted planted)
      : games_(games),
        random_(seed),
        rig_(config_for(seed, games[0], planted), games, 2),
        counts_(counts),
        planted_(planted),
        may_crash_(seed % 3 != 0),
        may_fill_disk_(seed % 8 < 2) {
    rig_.disk.latency = one_in(3) ? 0ms : up_to(60ms);
    rig_.disk.flaws = {planted == Planted::sends_before_writing,
                       planted == Planted::forgets_a_failed_recording};
    open_ports();
    for (const std::string name : {"Ada", "Bob", "Cy"}) {
      add_player(name);
    }
  }

  void run() {
    while (std::ranges::any_of(players_, [](const auto& each) { return each.session.active(); })) {
      const Instant elapsed = rig_.now - start_;
      expect(elapsed < 2min, "the match does not end");
      if (elapsed < fault_time && header_bytes_ != 0 && one_in(38)) {
        inject_fault();
      }
      run_server();
      for (SimulatedPlayer& player : players_) {
        play(player, elapsed);
        player.poll(rig_.now);
      }
    }
    finish();
  }

 private:
  static HostConfig config_for(std::uint64_t seed, const Game& game, Planted planted) {
    HostConfig config;
    config.plan = {.setup = {.seed = seed, .bots = 1, .settings = {{"seats", "16"}}},
                   .random_seed = false,
                   .ticks = match_seconds * game.tick_rate};
    if (game.name == "arena") {
      config.plan.setup.settings.insert(
          config.plan.setup.settings.end(),
          {{"warmup", "0"}, {"boxes", "4"}, {"stand_ins", seed % 2 == 0 ? "true" : "false"}});
    }
    config.snapshot_rate = game.tick_rate / 3;
    config.matches = 1;
    config.create_on_join = false;
    config.start = {"m"};
    if (planted == Planted::waits_for_the_disk_for_ever) {
      config.limits.disk_wait = 1h;
    }
    return config;
  }

  bool one_in(std::uint64_t count) { return random_() % count == 0; }
  Instant up_to(Instant most) {
    return Instant(random_() % static_cast<std::uint64_t>(most.count()));
  }

  void add_player(const std::string& name) {
    ClientOptions options{.address = "simulation:1", .match = "m", .players = {{name}}};
    options.udp = one_in(2);
    options.predict = one_in(6);  // It is slow, and has no bearing on what is sent.
    options.connect_timeout = 30s;
    options.link = {.round_trip = std::chrono::milliseconds(random_() % 120),
                    .jitter = std::chrono::milliseconds(random_() % 30),
                    .loss = one_in(3) ? 0 : 0.2,
                    .seed = random_()};
    const std::size_t index = players_.size();
    players_.emplace_back(options, rig_.now, [this, index] { return dial(players_[index]); });
  }

  std::unique_ptr<ClientSocket> dial(SimulatedPlayer& player) {
    player.pipe = std::make_shared<Pipe>(rig_.now);
    if (player.options.udp) {
      ports_.push_back(player.pipe);
    } else if (rig_.host) {
      tap_->accept(server_end(player.pipe));
    } else {
      player.pipe->down.ended = true;
    }
    return std::make_unique<PipeSocket>(player.pipe, player.options.udp);
  }

  void open_ports() {
    tap_.emplace(*rig_.host, planted_);
    listener_.emplace(*tap_, rig_.config.limits.send_queue_bytes);
    rig_.config.start.clear();  // A later server must find the match, and not start another.
  }

  void inject_fault() {
    SimulatedPlayer& victim = players_[random_() % players_.size()];
    Pipe& pipe = *victim.pipe;
    const std::uint64_t kind = random_() % 12;
    if (kind < 3) {
      // What was under way is lost, and either end may be left to find out by itself.
      ++counts_.cuts;
      victim.struck_unseated |= victim.session.match().seats.empty();
      pipe.cut = true;
      pipe.up = {.ended = one_in(2)};
      pipe.down = {.ended = one_in(2)};
    } else if (kind < 5) {
      ++counts_.network_stalls;
      pipe.stalled_until = rig_.now + up_to(2500ms);
      // The server may forget a handshake that the client has finished.
      victim.struck_unseated |= victim.session.match().seats.empty() &&
                                pipe.stalled_until - start_ > rig_.config.limits.handshake;
    } else if (kind == 5) {
      server_wakes_at_ = std::max(server_wakes_at_, rig_.now + up_to(1s));
    } else if (kind == 6) {
      ++counts_.disk_stalls;
      rig_.disk.stalled_until = rig_.now + up_to(one_in(2) ? 300ms : 2500ms);
    } else if (kind == 7 && std::exchange(may_fill_disk_, false)) {
      ++counts_.full_disks;
      rig_.disk.room = random_() % 20'000;
    } else if (kind == 8 && may_crash_ && rig_.host) {
      ++counts_.suspensions;
      rig_.host->suspend();
    } else if (kind > 8 && may_crash_ && rig_.host) {
      ++counts_.crashes;
      crash();
      if (one_in(3)) {
        cut_power();
      }
    }
  }

  void crash() {
    note_events();
    by_supervisor_ = one_in(2) && !rig_.host->suspended();
    input_may_be_lost_ = true;
    strike_the_unseated();
    rig_.crash();
    listener_.reset();
    server_wakes_at_ = rig_.now + up_to(1500ms);
    check_written_ahead();
    ahead_of_disk_ = false;
    results_ += tap_->seen->result ? 1 : 0;
  }

  void strike_the_unseated() {
    for (SimulatedPlayer& player : players_) {
      player.struck_unseated |= player.session.match().seats.empty();
    }
  }

  /// The end of the file is lost, or holds zeros or noise.
  void cut_power() {
    ++counts_.power_cuts;
    ticks_may_be_lost_ = true;
    by_supervisor_ = false;
    Bytes& file = rig_.disk.only_file();
    file.resize(
        std::max(header_bytes_, file.size() - std::min<std::size_t>(random_() % 900, file.size())));
    const bool zeros = one_in(2);
    for (std::uint64_t junk = one_in(2) ? 0 : random_() % 300; junk > 0; --junk) {
      file.push_back(static_cast<std::byte>(zeros ? 0 : random_()));
    }
  }

  /// Follows what the operator is told, since that says when the promise holds.
  void note_events() {
    using Kind = HostEvent::Kind;
    for (const HostEvent& event : std::exchange(rig_.events, {})) {
      expect(event.kind != Kind::game_failed, event.detail);
      expect(event.kind != Kind::resume_failed || recording_failed_, event.detail);
      recording_failed_ |= event.kind == Kind::recorder_failed;
      ends_reported_ += event.kind == Kind::match_ended ? 1 : 0;
      if (event.kind == Kind::recorder_behind || event.kind == Kind::recorder_caught_up) {
        ahead_of_disk_ = event.kind == Kind::recorder_behind;
      }
    }
  }

  void check_written_ahead() {
    const WireTap::Seen& seen = *tap_->seen;
    if (recording_failed_ || (ahead_of_disk_ && !seen.result)) {
      ticks_may_be_lost_ = true;
      return;
    }
    const Source file = Source::memory(rig_.disk.only_file());
    const std::optional<UnfinishedReplay> past = read_unfinished(file);
    if (!past) {
      return;
    }
    expect(past->point.ticks >= seen.ticks, "a client was shown a tick that the file lacks");
    expect(!seen.result, "a client was given a result that the file lacks");
    const hosting::HeldSeats held(*past, max_seats);
    for (const SeatId seat : seen.granted) {
      expect(held.holders.contains(seat), "a client was granted a seat that the file lacks");
    }
  }

  void restart() {
    rig_.disk.room = SIZE_MAX;
    if (by_supervisor_) {
      rig_.take_over();
    } else {
      rig_.start();
    }
    open_ports();
    const bool resumed = !rig_.host->listings().empty();
    expect(!resumed || results_ == 0, "a match that has had its result was resumed");
    expect(resumed || recording_failed_ || !read_unfinished(Source::memory(rig_.disk.only_file())),
           "an unfinished match was not resumed");
  }

  void run_server() {
    constexpr Instant step = 15ms;
    if (rig_.now < server_wakes_at_) {
      rig_.now += step;
      return;
    }
    if (!rig_.host) {
      restart();
    }
    if (rig_.host->suspended()) {
      strike_the_unseated();
    }
    for (std::uint32_t port = 0; port < ports_.size(); ++port) {
      ports_[port]->read(ports_[port]->up, [&](ByteView datagram) {
        listener_->take({.port = port}, datagram, rig_.now);
      });
    }
    rig_.run_for(step);
    batch_.clear();
    listener_->flush(rig_.now, batch_);
    for (const udp::Batch::Entry& entry : batch_.entries) {
      ports_[entry.peer.port]->write(ports_[entry.peer.port]->down, batch_.datagram(entry));
    }
    watch_server();
  }

  void watch_server() {
    if (header_bytes_ == 0 && !rig_.disk.files.empty()) {
      header_bytes_ = rig_.disk.only_file().size();
    }
    const auto listings = rig_.host->listings();
    const WireTap::Seen& seen = *tap_->seen;
    if (!listings.empty() && seen.watchers != 0) {
      expect(listings[0]->tick < seen.ticks + (longest_unshown * games_[0].tick_rate / 1s),
             "play stalled for the disk");
    }
    if (rig_.host->suspended() && rig_.finished) {
      crash();
    } else if (listings.empty() && may_crash_ && !crashed_at_the_end_ && one_in(4)) {
      ++counts_.crashes_at_the_end;
      crashed_at_the_end_ = true;
      crash();
    }
  }

  void play(SimulatedPlayer& player, Instant elapsed) {
    if (player.session.status() == ClientStatus::connecting || !player.session.active() ||
        player.done) {
      return;
    }
    if (one_in(12)) {
      player.command(games_[0].name == "tally" && !one_in(4));
      player.commands_in_time += elapsed < last_press_time - 2s ? 1 : 0;
    }
    if (elapsed >= last_press_time) {
      player.press();
      player.let_go();
      player.done = true;
    } else if (one_in(16) && axis_count + player.pressed.size() + 1 < control_names().size()) {
      player.press();
    } else if (one_in(10)) {
      player.let_go();
    } else if (one_in(4)) {
      player.session.send(InputEvent::look(3_deg, {}));
    }
  }

  void finish() {
    if (!rig_.host) {
      restart();
    }
    rig_.host->stop();
    rig_.run_for(5s);
    note_events();
    results_ += tap_->seen->result ? 1 : 0;
    expect(results_ <= 1 && ends_reported_ <= 1, "the match had two results");

    if (rig_.disk.files.empty()) {
      expect(ticks_may_be_lost_ || std::ranges::all_of(players_, &SimulatedPlayer::struck_unseated),
             "the replay is gone");
      return;  // A match that is stopped before its first tick leaves none.
    }
    const Source replay = Source::memory(rig_.disk.only_file());
    const Verdict verdict = verify_replay(replay, games_);
    if (recording_failed_) {
      expect(verdict.status == ReplayStatus::incomplete || verdict.status == ReplayStatus::damaged,
             "a replay that was cut short reads as whole");
      expect(input_may_be_lost_ || results_ == 1, "a full disk cost the match its result");
      return;
    }
    expect(verdict.status == ReplayStatus::ok, verdict.message);
    const std::vector<TickRecord> records = records_of(replay);
    const SentEvents sent(replay, games_);
    for (SimulatedPlayer& player : players_) {
      check_player(player, records, sent);
    }
  }

  void check_player(SimulatedPlayer& player, const std::vector<TickRecord>& records,
                    const SentEvents& sent) {
    const std::string who = player.options.players[0].name +
                            (player.options.udp ? " on UDP" : " on TCP") + " (" +
                            player.session.problem() + ") ";
    if (player.struck_unseated && player.session.match().seats.empty()) {
      return;  // It does not say Hello again, which could take a second seat.
    }
    if (ticks_may_be_lost_ && player.session.problem().find("was given up") != std::string::npos) {
      return;
    }
    expect(records.size() == rig_.config.plan.ticks, who + "saw the match end early");
    expect(player.session.result() || crashed_at_the_end_, who + "got no result");
    std::vector<Control> applied;
    std::set<std::uint32_t> held;
    for (const TickRecord& record : records) {
      for (const auto& [seat, event] : record.events) {
        if (seat == player.session.match().seats.at(0)) {
          follow(event, applied, held);
        }
      }
    }
    expect(std::ranges::adjacent_find(applied, std::greater_equal()) == applied.end(),
           who + "had a press applied twice");
    expect(!applied.empty() && applied.back() == player.pressed.back() &&
               (input_may_be_lost_ || applied == player.pressed),
           who + "lost a press");
    expect(held.empty(), who + "still holds a key");
    counts_.presses += applied.size();

    check_commands(player, records, ticks_may_be_lost_, who);
    if (!ticks_may_be_lost_) {
      counts_.commands += static_cast<std::size_t>(player.commands_in_time);
      counts_.events += sent.check(player, joined_on(records, player), who);
    }
    counts_.reconnects += player.session.stats().reconnects;
  }

  static Tick joined_on(const std::vector<TickRecord>& records, const SimulatedPlayer& player) {
    const SeatChange join{SeatChange::Verb::join, player.session.match().seats.at(0),
                          player.options.players[0].name};
    const auto found = std::ranges::find_if(records, [&](const TickRecord& record) {
      return std::ranges::count(record.changes, join) != 0;
    });
    return static_cast<Tick>(found - records.begin());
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

  std::span<const Game> games_;
  std::mt19937_64 random_;
  Rig rig_;
  Instant start_ = rig_.now;
  FaultCounts& counts_;
  Planted planted_;
  std::optional<WireTap> tap_;
  std::optional<udp::Listener> listener_;
  udp::Batch batch_;
  std::vector<std::shared_ptr<Pipe>> ports_;
  std::deque<SimulatedPlayer> players_;
  Instant server_wakes_at_{};
  std::size_t header_bytes_ = 0;  ///< which are taken to have been synced
  int results_ = 0;               ///< processes that have sent one
  int ends_reported_ = 0;
  bool may_crash_;
  bool may_fill_disk_;
  bool by_supervisor_ = false;
  bool crashed_at_the_end_ = false;
  bool ahead_of_disk_ = false;
  bool recording_failed_ = false;
  bool input_may_be_lost_ = false;
  bool ticks_may_be_lost_ = false;
};

}  // namespace

void simulate_faults(std::uint64_t seed, FaultCounts& counts, Planted planted) {
  // Most seeds play a small game at a low rate, which takes half the time.
  static const std::array games = [] {
    std::array both{games::arena(), tally_games()[0]};
    both[1].tick_rate = 30;
    return both;
  }();
  FaultSimulation(seed, {&games[seed % 7 == 0 ? 0 : 1], 1}, counts, planted).run();
}

}  // namespace reprise::test
