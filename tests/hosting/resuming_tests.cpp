// What decides a match's fate outlives the process.

#include "checks/verify.hpp"
#include "reprise/reprise.hpp"
#include "rig.hpp"

namespace reprise::test {
namespace {

void set_paused(Rig& rig, bool paused) {
  rig.order("m", [paused](hosting::Match& match) { match.set_paused(paused); });
}

void restart(Rig& rig) {
  rig.crash();
  rig.start();
  rig.settle();
}

struct Visits {
  std::uint32_t ticks = 0;
};
REPRISE_COMPONENT(Visits, ticks)

/// The same game with more state, and on one tick perhaps another rule.
Game patched_tally(std::optional<Tick> differs_on = std::nullopt) {
  Game game = tally_games()[0];
  game.mode_state<Visits>().system([differs_on](World& world) {
    ++world.state<Visits>().ticks;
    if (world.tick() == differs_on) {
      world.set_phase(Phase::waiting);
    } else if (differs_on && world.tick() == *differs_on + 1) {
      world.set_phase(Phase::playing);
    }
  });
  return game;
}

}  // namespace

TEST_CASE("a seat that was granted outlives a crash before its first tick") {
  Rig rig;
  Probe ada = rig.join("Ada", "m");
  restart(rig);
  CHECK(rig.greet(ada.reclaim()).welcome().seats.at(0).name == "Ada");
  rig.run_ticks(2);
  CHECK(ticks_of(rig.finish(), SeatChange::Verb::join) == std::vector<Tick>{0});
}

TEST_CASE("a pause, and the joins and kicks during it, outlive any number of crashes") {
  Rig rig;
  Probe ada = rig.join("Ada", "m");
  Probe cheat = rig.join("Cheat", "m");
  rig.run_ticks(5);
  set_paused(rig, true);
  Probe late = rig.join("Late", "m");
  rig.order("m", [](hosting::Match& match) { CHECK(match.kick(1, "cheating")); });
  for (int crashes = 0; crashes < 3; ++crashes) {
    restart(rig);
    rig.run_for(1min);
  }
  CHECK(rig.tick() == 5);
  CHECK(rig.greet(cheat.reclaim()).goodbye().code == Farewell::seat_lost);
  CHECK(rig.greet(late.reclaim()).welcome().paused);
  CHECK(rig.greet(ada.reclaim()).connected());

  set_paused(rig, false);
  rig.run_ticks(20);
  restart(rig);
  CHECK(rig.greet(late.reclaim()).connected());
  rig.run_ticks(1);
  const std::vector<TickRecord> records = rig.finish();
  CHECK(ticks_of(records, SeatChange::Verb::join) == std::vector<Tick>{0, 0, 5});
  CHECK(ticks_of(records, SeatChange::Verb::leave).size() == 1);
}

TEST_CASE("a pause costs neither a dropped player nor a silent one its seat") {
  Rig rig;
  Probe ada = rig.join("Ada", "m");
  Probe asleep = rig.join("Asleep", "m");
  ada.hang_up();
  rig.run_for(5s);
  set_paused(rig, true);
  rig.run_for(10min);
  set_paused(rig, false);
  rig.run_for(2s);
  CHECK(asleep.connected());
  CHECK(rig.reported(HostEvent::Kind::left).empty());
  rig.run_for(24s);
  CHECK(rig.reported(HostEvent::Kind::left).at(0).player == "Ada");
}

TEST_CASE("a drain does not wait for a paused match that everyone has left") {
  Rig rig;
  Probe ada = rig.join("Ada", "m");
  const Probe lost = rig.join("Lost", "m");
  rig.run_ticks(3);
  set_paused(rig, true);
  ada.send(wire::Leave{0});
  lost.hang_up();
  rig.run_for(1min);
  rig.host->drain();
  rig.run_for(29s);
  CHECK_FALSE(rig.finished);
  rig.run_for(2s);
  CHECK(rig.finished);
}

TEST_CASE("the operator's match still waits for its first player after a crash") {
  Rig rig({.start = {"final"}});
  rig.run_ticks(GENERATE(0U, 30U));
  rig.settle();
  rig.config.start.clear();
  restart(rig);
  rig.run_for(20s);
  Probe ada = rig.join("Ada", "final");
  CHECK(ada.welcome().tick >= 1200);
  ada.send(wire::Leave{0});
  rig.run_for(1s);
  restart(rig);
  rig.run_for(6s);
  CHECK(rig.host->listings().empty());
}

TEST_CASE("a step match resumes as one, and plays as it would have") {
  const auto play = [](bool crashes) {
    Rig rig({.plan = {.random_seed = false}, .step = {true, 2, 4}});
    rig.join("Quitter", "m", 1).hang_up();
    std::vector<Probe> probes{rig.join("Bob", "m", 1)};
    for (int turn = 0; turn < 4; ++turn) {
      if (crashes) {
        rig.config.step = {};
        restart(rig);
        for (Probe& probe : probes) {
          probe = rig.greet(probe.reclaim());
          CHECK(probe.welcome().step_mode);
        }
      }
      if (turn == 0) {
        probes.push_back(rig.join("Ada", "m"));
      }
      for (Probe& probe : probes) {
        CHECK(probe.got<wire::Snapshot>().back().tick == static_cast<Tick>(4 * turn));
      }
      for (Probe& probe : probes) {
        probe.frame({key_down(), key_up()});
      }
    }
    return rig.finish();
  };
  CHECK(play(true) == play(false));
}

TEST_CASE("a suspended match tells its clients to come back, and loses no tick") {
  Rig rig;
  Probe ada = rig.join("Ada", "m");
  rig.run_ticks(7);
  CHECK(rig.host->suspend());
  CHECK(rig.greet(ada.reclaim()).goodbye().code == Farewell::timed_out);
  CHECK(ada.goodbye().code == Farewell::timed_out);
  CHECK(ada.got<wire::Result>().empty());
  CHECK(rig.finished);
  CHECK(rig.reported(HostEvent::Kind::match_suspended).at(0).ticks == 7);
  restart(rig);
  CHECK(rig.greet(ada.reclaim()).welcome().tick == 7);
}

TEST_CASE("a build that only adds state resumes, and both builds verify the file") {
  Rig rig;
  Probe ada = rig.join("Ada", "m");
  rig.run_ticks(588);
  rig.crash();
  const Game patched = patched_tally();
  rig.games = {&patched, 1};
  rig.start();
  Probe again = rig.greet(ada.reclaim());
  rig.run_ticks(30);
  rig.crash();
  rig.take_over();
  again = rig.greet(ada.reclaim());
  again.frame({key_down()});
  rig.run_ticks(5);
  CHECK(rig.finish().size() == 623);
  CHECK(verify_replay(Source::memory(rig.disk.only_file()), tally_games()).status ==
        ReplayStatus::ok);
}

TEST_CASE("a build that plays any earlier tick otherwise leaves the file untouched") {
  Rig rig;
  Probe ada = rig.join("Ada", "m");
  rig.run_ticks(630);
  rig.crash();
  const Bytes before = rig.disk.only_file();
  const Game changed = patched_tally(30);
  rig.games = {&changed, 1};
  rig.start();
  rig.run_for(1s);
  CHECK(rig.host->listings().empty());
  CHECK_THAT(rig.reported(HostEvent::Kind::resume_failed).at(0).detail,
             contains("plays tick 30 differently"));
  CHECK((rig.disk.only_file() == before));

  // Its players are told to keep trying, and so are there when the patch is rolled back.
  CHECK(rig.greet(ada.reclaim()).goodbye().code == Farewell::timed_out);
  rig.crash();
  rig.games = tally_games();
  rig.start();
  CHECK(rig.greet(ada.reclaim()).connected());
}

TEST_CASE("a match that ends just after a restart waits a moment to give its players the result") {
  Rig rig({.plan = {.ticks = 120}});
  Probe ada = rig.join("Ada", "m");
  rig.join("Bob", "m");
  rig.run_ticks(112);
  rig.crash();
  rig.start();
  rig.run_for(1s);
  Probe back = rig.greet(ada.reclaim());
  rig.run_for(3s);
  CHECK(back.got<wire::Result>().at(0).ticks == 120);
  CHECK(rig.reported(HostEvent::Kind::match_ended).size() == 1);
}

TEST_CASE("the end of a match is reported once, even if its process dies as the file is closed") {
  Rig rig;
  rig.disk.latency = 20ms;
  Probe ada = rig.join("Ada", "m");
  rig.run_ticks(10);
  ada.send(wire::Command{0, "finish"});
  while (ada.got<wire::Result>().empty()) {
    rig.run_for(1ms);
  }
  REQUIRE(rig.reported(HostEvent::Kind::match_ended).empty());
  for (int death = 0; death < 2; ++death) {
    rig.crash();
    rig.take_over();
    rig.run_for(1s);
  }
  const std::vector<HostEvent> ends = rig.reported(HostEvent::Kind::match_ended);
  REQUIRE(ends.size() == 1);
  CHECK(ends[0].match == "m");
  CHECK(ends[0].result == ada.got<wire::Result>()[0].result);
}

TEST_CASE(
    "the replay of a match that killed its process holds every tick, though the disk lagged") {
  Rig rig({.matches = 3});
  Bytes last_words;
  Game game = tally_games()[0];
  game.system([&](World& world) {
    if (world.tick() == 40 && world.seats().size() == 2) {
      last_words = rig.activity();
      throw std::runtime_error("fatal");
    }
  });
  rig.crash();
  rig.games = {&game, 1};
  rig.start();
  Probe good = rig.join("Ada", "good");
  Probe bad = rig.join("Bob", "bad");
  rig.join("Cy", "bad");
  rig.run_ticks(20);
  rig.disk.stalled_until = rig.now + 400ms;
  bad.frame({key_down()}, 40);
  rig.run_ticks(21);
  rig.crash();
  rig.events.clear();
  rig.take_over(last_words);
  rig.run_for(1s);

  CHECK(rig.reported(HostEvent::Kind::game_failed).at(0).match == "bad");
  CHECK(rig.greet(bad.reclaim()).goodbye().code == Farewell::game_error);
  CHECK(rig.greet(good.reclaim()).connected());
  const Verdict verdict = verify_replay(rig.disk.read(bad.welcome().match_id), rig.games);
  CHECK(verdict.status == ReplayStatus::crashed);
  CHECK(verdict.tick == 40);
  CHECK(verdict.inputs.back() == "40 0 down Space");
}

TEST_CASE("a process that takes over keeps to what the last was told") {
  Rig rig({.matches = 2});
  rig.join("Ada", "first").send(wire::Command{0, "finish"});
  Probe bob = rig.join("Bob", "second");
  rig.disk.files["unasked"] = rig.disk.files.at(bob.welcome().match_id);
  rig.run_for(100ms);
  const bool drains = GENERATE(false, true);
  if (drains) {
    rig.host->drain();
  }
  rig.crash();
  rig.take_over();
  CHECK(rig.reported(HostEvent::Kind::resume_failed).empty());
  CHECK(rig.host->draining() == drains);
  CHECK(rig.join("Cy", "third").goodbye().code == Farewell::server_full);
  rig.greet(bob.reclaim()).send(wire::Command{0, "finish"});
  rig.run_for(1s);
  CHECK(rig.finished);
}

}  // namespace reprise::test
