// Clients that cannot roll back, or that lose step.

#include "checks/diff.hpp"
#include "lan.hpp"
#include "reprise/games.hpp"
#include "sparks_game.hpp"

namespace reprise::test {
namespace {

/// The same game, but for a bug on every tick that `strikes` picks.
Game with_bug(Game game, const std::function<bool(Tick)>& strikes, bool throws = false) {
  game.system([=](World& world) {
    if (strikes(world.tick()) && throws) {
      fail("a planted bug");
    }
    world.state<SparkCount>().lit += strikes(world.tick()) ? 100 : 0;
  });
  return game;
}

ClientOptions with_game(const Lan& lan, const Game& game, bool udp = true) {
  ClientOptions options = lan.by_rollback(100ms);
  options.games = {&game};
  options.udp = udp;
  return options;
}

/// Has a player light a spark ten times a second, and gives how many it lit.
int light_sparks(Lan& lan, Lan::Guest& player, Instant time) {
  int count = 0;
  for (; count * 100ms < time; ++count) {
    player->send_command("Light x=" + std::to_string(count));
    lan.run(100ms);
  }
  lan.run(2s);
  return count;
}

void check_each_heard_once(const Lan::Guest& guest, int count) {
  REQUIRE(std::ssize(guest.events) == count);
  for (int number = 0; number < count; ++number) {
    REQUIRE(guest.events[static_cast<std::size_t>(number)].as<Lit>().value().x == number);
  }
}

TEST_CASE("a planted desync heals, loses no event, and is explained by its tick and field") {
  const bool udp = GENERATE(true, false);
  const bool throws = GENERATE(false, true);
  Lan lan(sparks_game(), match_with());
  const Game buggy = with_bug(lan.game, [](Tick tick) { return tick == 100; }, throws);
  Lan::Guest& player = lan.join(with_game(lan, buggy, udp));
  lan.run(1s);
  const int lit = light_sparks(lan, player, 3s);

  CHECK(player->stats().desyncs == 1);
  CHECK(player->match().rollback);
  CHECK(player->predicted_world()->state<SparkCount>().lit == lit);
  CHECK(lan.rig.metrics().keyframes.value() == 2);
  CHECK(std::ranges::count_if(lan.rig.events, [](const HostEvent& event) {
          return event.kind == HostEvent::Kind::lost_step && event.seat == 0;
        }) == 1);
  check_each_heard_once(player, lit);

  const ByteView report = player->desync_report();
  const Source file = Source::memory({report.begin(), report.end()});
  const ReplayDifference difference = diff_desync(lan.replay(), file, {&lan.game, 1});
  if (throws) {
    CHECK(difference.client_fault == "its game threw on tick 100: a planted bug");
  } else {
    const ReplayDifference::State state = difference.state.value();
    CHECK(state.tick == 100);
    REQUIRE(state.difference.fields.size() == 1);
    CHECK(state.difference.fields[0].field == "lit");
  }
  for (const std::size_t size : {std::size_t{9}, report.size() / 2}) {
    const Source cut =
        Source::memory({report.begin(), report.begin() + static_cast<std::ptrdiff_t>(size)});
    CHECK_THROWS_WITH(diff_desync(lan.replay(), cut, {&lan.game, 1}), contains("damaged"));
  }
}

TEST_CASE("a client that keeps losing step falls back to snapshots, and loses no event") {
  Lan lan(sparks_game(), match_with());
  const Game buggy = with_bug(lan.game, [](Tick /*tick*/) { return true; });
  Lan::Guest& player = lan.join(with_game(lan, buggy, GENERATE(true, false)));
  lan.run(1s);
  const int lit = light_sparks(lan, player, 8s);

  CHECK(player->stats().desyncs == 5);
  CHECK(!player->match().rollback);
  CHECK_THAT(player->match().prediction_problem, contains("kept losing step"));
  CHECK(player->replica().state<SparkCount>().value().lit == lit);
  CHECK(player.pose_of(player.pawn()).predicted);
  check_each_heard_once(player, lit);
}

TEST_CASE("a client that keeps losing step fails if it must not fall back") {
  Lan lan(sparks_game(), match_with());
  const Game buggy = with_bug(lan.game, [](Tick /*tick*/) { return true; });
  ClientOptions options = with_game(lan, buggy);
  options.rollback.fall_back = false;
  Lan::Guest& player = lan.join(options);
  lan.run(8s);
  CHECK(player->status() == ClientStatus::failed);
  CHECK_THAT(player->problem(), contains("kept losing step"));
}

TEST_CASE("a desync just before the end loses neither the last events nor the last state") {
  static constexpr Tick last = 200;
  Game game = sparks_game();
  game.system([](World& world) {
    world.emit(Lit{0, Fixed(world.state<SparkCount>().lit++)});
    if (world.tick() == last) {
      world.finish();
    }
  });
  Lan lan(game, match_with());
  const Tick struck = GENERATE(last - 5, last, last + 1);
  const Game buggy = with_bug(lan.game, [=](Tick tick) { return tick == struck; });
  Lan::Guest& player = lan.join(with_game(lan, buggy, GENERATE(true, false)));
  lan.run(5s);

  CHECK(player->status() == ClientStatus::ended);
  CHECK(player->stats().desyncs == (struck <= last ? 1 : 0));
  CHECK(player->replica().state<SparkCount>().value().lit == last + 1);
  check_each_heard_once(player, last + 1);
}

TEST_CASE("a client that falls back as it joins a paused match is shown the match") {
  Lan lan(sparks_game(), match_with());
  Lan::Guest& first = lan.join(lan.by_rollback());
  lan.run(1s);
  lan.rig.order(first->match().name, [](hosting::Match& match) { match.set_paused(true); });
  Game stale = sparks_game();
  ++stale.rules_version;
  ClientOptions options = with_game(lan, stale, GENERATE(true, false));
  options.match = first->match().name;
  Lan::Guest& late = lan.join(options);
  lan.run(1s);
  CHECK(late->status() == ClientStatus::playing);
  CHECK(!late->match().rollback);
}

TEST_CASE("a burst of commands is predicted at the server's pace, so none is announced twice") {
  constexpr int burst = 120;
  Lan lan(sparks_game(), match_with());
  ClientOptions options = lan.by_rollback(100ms);
  options.rollback.predict_events = true;
  Lan::Guest& player = lan.join(options);
  lan.run(2s);
  for (int number = 0; number < burst; ++number) {
    player->send_command("Light x=" + std::to_string(number));
  }
  lan.run(3s);
  using enum Client::Event::Stage;
  CHECK(std::ranges::count(player.events, confirmed, &Client::Event::stage) == burst);
  CHECK(std::ranges::count(player.events, cancelled, &Client::Event::stage) == 0);
}

TEST_CASE("a client that cannot keep up takes a keyframe, and delays nobody") {
  Lan lan(sparks_game(), match_with());
  Lan::Guest& slow = lan.join(with_game(lan, lan.game, GENERATE(true, false)));
  Lan::Guest& other = lan.join(lan.by_rollback());
  lan.run(1s);
  slow.stalled = true;
  const Tick before = lan.rig.tick();
  const int lit = light_sparks(lan, other, 500ms);
  CHECK(lan.rig.tick() - before >= 150);
  CHECK(lan.rig.tick() - other->replica().tick() <= 4);

  slow.stalled = false;
  lan.run(2s);
  CHECK(lan.rig.metrics().keyframes.value() == 3);
  CHECK((slow->match().rollback && slow->stats().desyncs == 0));
  CHECK(lan.rig.tick() - slow->replica().tick() <= 8);
  check_each_heard_once(slow, lit);
}

TEST_CASE("a client that cannot roll back is told why, and plays by snapshots unless it must not") {
  static constexpr Setting<int> wind{"wind", 0, 0, 9, ""};
  Game served = sparks_game();
  Game own = sparks_game();
  HostConfig config = match_with();
  std::string reason;
  SECTION("not allowed") { served.allow_rollback = false, reason = "--allow-rollback"; }
  SECTION("another game") {
    own.name = "embers", reason = "does not have the code of the game 'sparks'";
  }
  SECTION("other rules") { served.rules_version = 2, reason = "rules"; }
  SECTION("another tick rate") { own.tick_rate = 30, reason = "60 ticks a second"; }
  SECTION("a setting of the server's") {
    served.settings(wind), reason = "'wind', which this client lacks";
  }
  SECTION("a setting of its own") { own.settings(wind), reason = "'wind', which the server lacks"; }
  SECTION("other bindings") { own.bindings.keep_raw_move(), reason = "bindings"; }
  SECTION("other state") { own.random_stream(RandomStream("loot")), reason = "loot"; }
  SECTION("too much state") {
    config.limits.send_queue_bytes = 64'000;
    served.system([](World& world) {
      while (world.actors<Box>().size() < 400) {
        world.spawn_box({0, -9, 0}, {1, 1, 1});
      }
    });
    reason = "send_queue_bytes";
  }

  Lan lan(served, config);
  ClientOptions options = with_game(lan, own);
  Lan::Guest& easy = lan.join(options);
  options.rollback.fall_back = false;
  Lan::Guest& strict = lan.join(options);
  lan.run(2s);
  CHECK(easy->status() == ClientStatus::playing);
  CHECK(!easy->match().rollback);
  CHECK_THAT(easy->match().prediction_problem, contains(reason));
  CHECK(easy.pose_of(easy.pawn()).predicted);
  CHECK(strict->status() == ClientStatus::failed);
  CHECK_THAT(strict->problem(), contains("cannot play by rollback") && contains(reason));
  CHECK(easy->replica().players().size() == 1);
}

TEST_CASE("rollback options that cannot be right are refused") {
  const Game game = sparks_game();
  const auto refusal = [](const ClientOptions& options) { ClientSession(options, {}); };
  CHECK_THROWS_WITH(refusal({.rollback = {.enabled = true}}), contains("game's code"));
  CHECK_THROWS_WITH(refusal({.games = {nullptr}}), contains("null"));
  CHECK_THROWS_WITH(refusal({.games = {&game}, .rollback = {.input_delay = 1001ms}}),
                    contains("input delay"));
  CHECK_THROWS_WITH(refusal({.games = {&game}, .rollback = {.max_ahead = 2001ms}}),
                    contains("2 seconds"));
}

TEST_CASE("a pause stands a rollback client still, and it plays on afterwards") {
  Lan lan(sparks_game(), match_with());
  Lan::Guest& player = lan.join(lan.by_rollback(100ms));
  lan.run(1s);
  player->send(InputEvent::down(control("KeyW")));
  lan.run(1s);
  const auto pause = [&](bool paused) {
    lan.rig.order(player->match().name, [=](hosting::Match& match) { match.set_paused(paused); });
    lan.run(2s);
  };
  pause(true);
  const Vec3 place = player.pose_of(player.pawn()).transform.position;
  lan.run(100ms, [&] { REQUIRE(player.pose_of(player.pawn()).transform.position == place); });
  pause(false);
  CHECK(player.pose_of(player.pawn()).transform.position.z < place.z - 6);
  CHECK(player->stats().desyncs == 0);
}

TEST_CASE("a first poll that comes late still connects") {
  Lan lan(sparks_game(), match_with());
  Lan::Guest& loading = lan.join(lan.by_snapshots());
  loading.stalled = true;
  lan.run(7s);
  loading.stalled = false;
  lan.run(1s);
  CHECK(loading->status() == ClientStatus::playing);
}

}  // namespace
}  // namespace reprise::test
