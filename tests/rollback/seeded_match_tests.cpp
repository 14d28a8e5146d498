// Whole matches on a bad network, with lost links and a killed server. REPRISE_SEEDS=FIRST:COUNT
// picks the seeds.

#include "checks/verify.hpp"
#include "karts.hpp"
#include "lan.hpp"
#include "network/pilot.hpp"
#include "reprise/games.hpp"
#include "sparks_game.hpp"
#include "world/inspection.hpp"

namespace reprise::test {
namespace {

using Heard = std::pair<Tick, std::string>;

std::pair<Game, HostConfig> seeded_game(std::uint64_t seed) {
  switch (seed % 5) {
    case 0: {
      HostConfig config = match_with({{"warmup", "1"},
                                      {"size", "16"},
                                      {"rounds", "99"},
                                      {"time_limit", "5"},
                                      {"stand_ins", "true"}},
                                     seed);
      config.allow_rollback = true;
      config.plan.setup.bots = 3;
      return {games::arena(), config};
    }
    case 1:
      return {games::paddles(), match_with({{"lives", "99"}}, seed)};
    case 2:
      return {karts::make_game(), match_with({{"coins_to_win", "1000"}}, seed)};
    case 4:
      return {games::kickoff(), match_with({{"warmup", "0.5"}}, seed)};
    default:
      return {sparks_game(), match_with({}, seed)};
  }
}

class SeededMatch {
 public:
  static constexpr Tick length = 1500;

  explicit SeededMatch(std::uint64_t seed) : SeededMatch(seed, seeded_game(seed)) {}

  void play() {
    join(true);
    while ((*guests_[0])->status() == ClientStatus::connecting) {
      play_for(100ms);
    }
    play_for(1s + random_time(2s));
    join(true);
    join(true, true);
    if (lan_.game.name != "paddles") {
      join(false);
    }
    play_for(6s);
    guests_[below(guests_.size())]->pipe->cut = true;
    play_for(random_time(3s));
    if (below(2) == 0) {
      lan_.restart();
    }
    const auto is_active = [](Lan::Guest* guest) { return (*guest)->active(); };
    for (int seconds = 0; seconds < 90 && std::ranges::any_of(guests_, is_active); ++seconds) {
      play_for(1s);
    }
  }

  void check() {
    const Source replay = lan_.replay();
    REQUIRE(verify_replay(replay, {&lan_.game, 1}).status == ReplayStatus::ok);
    std::uint64_t reconnects = 0;
    for (Lan::Guest* guest : guests_) {
      INFO((*guest)->problem() << "; " << (*guest)->match().prediction_problem);
      REQUIRE((*guest)->stats().desyncs == 0);
      REQUIRE((*guest)->match().prediction_problem.empty());
      REQUIRE((*guest)->result().has_value());
      reconnects += (*guest)->stats().reconnects;
      check_against(replay, *guest);
      check_predictions(guest->events);
    }
    REQUIRE(reconnects > 0);
    REQUIRE((*guests_[0])->stats().rollbacks > 0);
  }

 private:
  SeededMatch(std::uint64_t seed, const std::pair<Game, HostConfig>& played)
      : random_(seed), pilot_(seed), lan_(played.first, limited(played.second)) {}

  static HostConfig limited(HostConfig config) {
    config.plan.ticks = length;
    return config;
  }

  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
  std::chrono::milliseconds random_time(std::chrono::milliseconds most) {
    return std::chrono::milliseconds(below(static_cast<std::uint64_t>(most.count())));
  }

  void join(bool rolls_back, bool spectates = false) {
    ClientOptions options = lan_.by_snapshots();
    options.udp = below(4) != 0;
    options.link = {20ms + random_time(180ms), random_time(40ms), 0.15, below(1'000'000)};
    options.connect_timeout = 20s;
    options.match = "seeded";
    options.players.resize(spectates ? 0 : 1);
    options.rollback = {.enabled = rolls_back,
                        .predict_events = true,
                        .input_delay = below(2) == 0 ? 0ms : random_time(150ms),
                        .max_ahead = 100ms + random_time(500ms)};
    guests_.push_back(&lan_.join(options));
  }

  void play_for(Instant time) {
    lan_.run(time, [&] {
      Lan::Guest& guest = *guests_[below(guests_.size())];
      guest->scene();
      if (guest->status() != ClientStatus::playing || guest->match().seats.empty()) {
        return;
      }
      for (const InputEvent& event : pilot_.next()) {
        guest->send(event);
      }
      if (below(40) == 0) {
        guest->send((below(2) == 0 ? InputEvent::down : InputEvent::up)(control("Mouse0")));
      }
      if (lan_.game.name == "sparks" && below(40) == 0) {
        guest->send_command("Light x=" + std::to_string(below(9)));
      }
    });
  }

  /// It ends on the server's state, and has had each reliable event once, from its first on.
  void check_against(const Source& replay, Lan::Guest& guest) const {
    std::set<std::string> reliable;
    std::vector<Heard> wanted;
    ReplayPlayer server(replay, {&lan_.game, 1});
    while (server.step()) {
      for (const SentEvent& sent : inspection::sent_events(server.simulation())) {
        if (!sent.droppable) {
          wanted.emplace_back(server.ticks() - 1,
                              server.simulation().description().events[sent.event.type].name);
          reliable.insert(wanted.back().second);
        }
      }
    }
    std::vector<Heard> heard;
    for (const Client::Event& event : guest.events) {
      if (event.stage() == Client::Event::Stage::confirmed &&
          reliable.contains(std::string(event.name()))) {
        heard.emplace_back(event.tick(), event.name());
      }
    }
    constexpr Tick all_have_joined = length / 2;
    const Tick from =
        heard.empty() ? all_have_joined : std::min(heard.front().first, all_have_joined);
    std::erase_if(wanted, [from](const Heard& event) { return event.first < from; });
    REQUIRE(heard == wanted);
    REQUIRE(guest->replica().tick() == length - 1);
    if (guest->match().rollback) {
      server.simulation().world().each<Transform>([&](ActorId actor, const Transform& place) {
        REQUIRE(guest->confirmed_world()->position(actor) == place.position);
      });
    }
  }

  static void check_predictions(const std::vector<Client::Event>& events) {
    std::set<std::uint32_t> open;
    std::uint32_t last = 0;
    for (const Client::Event& event : events) {
      if (event.stage() == Client::Event::Stage::predicted) {
        REQUIRE(event.prediction() > std::exchange(last, event.prediction()));
        open.insert(last);
      } else if (event.stage() == Client::Event::Stage::cancelled || event.prediction() != 0) {
        REQUIRE(open.erase(event.prediction()) == 1);
      }
    }
    REQUIRE(open.empty());
  }

  std::mt19937_64 random_;
  Pilot pilot_;
  Lan lan_;
  std::vector<Lan::Guest*> guests_;
};

TEST_CASE("seeded matches with delay, jitter, loss and reconnects have no desync", "[seeded]") {
  std::uint64_t first = 0;
  std::uint64_t count = 5;
  if (const char* asked = std::getenv("REPRISE_SEEDS")) {
    std::istringstream text(asked);
    char colon = 0;
    REQUIRE((text >> first >> colon >> count));
  }
  const std::uint64_t seed = GENERATE_COPY(range(first, first + count));
  INFO("seed " << seed);
  SeededMatch match(seed);
  match.play();
  match.check();
}

}  // namespace
}  // namespace reprise::test
