#include "checks/verify.hpp"
#include "hosting/tick_clock.hpp"
#include "rig.hpp"

namespace reprise::test {

TEST_CASE("an hour of wake-ups that are each 3 ms late is 216,000 ticks") {
  HostConfig config;
  config.start = {"clock"};
  Rig rig(config);
  rig.crash();
  rig.records = false;
  rig.oversleep = 3ms;
  rig.start(false);
  rig.run_for(1h);
  CHECK(rig.tick() >= 215'999);
  CHECK(rig.tick() <= 216'001);
  CHECK(rig.metrics().overruns.value() == 0);
  const Instant mean_lateness = rig.metrics().tick_lateness.sum() / rig.tick();
  CHECK((mean_lateness > 2ms && mean_lateness <= 3ms));
}

TEST_CASE("the tick clock keeps its rate after years of uptime") {
  const Instant start = 24h * 365 * 20;
  hosting::TickClock clock(240, start);
  for (int i = 1; i < 240; ++i) {
    clock.advance();
  }
  CHECK(clock.due() == start + 1s);
  CHECK(clock.skip_backlog(start + 1s) == 0);
}

TEST_CASE("a 30 s jump of the clock gives a capped burst, and the sockets are still served") {
  Rig rig;
  Probe ada = rig.join();
  rig.run_ticks(6);
  for (int i = 0; i < 1800; ++i) {  // The client did not stall.
    ada.frame({InputEvent::look(1_deg, {})});
    ada.send(wire::Ping{});
  }
  rig.now += 30s;
  rig.settle();
  CHECK(rig.tick() == 6 + 15);
  CHECK(rig.metrics().skipped_ticks.value() == 1800 - 15);
  CHECK(ada.connected());
  CHECK(ada.got<wire::Pong>().size() == 1800);
  rig.run_for(500ms);
  const std::vector<TickRecord> records = rig.finish();
  CHECK(records.size() == 6 + 15 + 30);
  CHECK(ticks_of(records, InputEvent::look(1_deg, {})).size() == 1800);
}

TEST_CASE("state goes out 20 times a second, each snapshot a delta against the last") {
  Rig rig;
  Probe ada = rig.join();
  rig.run_ticks(60);
  const std::vector<wire::Snapshot> snapshots = ada.got<wire::Snapshot>();
  REQUIRE(snapshots.size() == 20);
  for (std::size_t i = 1; i < snapshots.size(); ++i) {
    CHECK(snapshots[i].baseline == snapshots[i].tick - 3);
  }
}

TEST_CASE("a paused match plays no ticks, drops input, and does not catch up afterwards") {
  Rig rig;
  Probe ada = rig.join("Ada", "m");
  ada.frame({key_down("KeyW")});
  rig.run_ticks(4);
  rig.order("m", [](hosting::Match& match) { match.set_paused(true); });
  CHECK(records_of(Source::memory(rig.disk.only_file())).size() == 4);
  ada.frame({key_up("KeyW"), key_down()});
  rig.run_for(500ms);
  Probe bob = rig.join("Bob", "m");
  CHECK(bob.welcome().paused);
  CHECK(bob.got<wire::Snapshot>().size() == 1);
  CHECK(rig.tick() == 4);

  rig.order("m", [](hosting::Match& match) { match.set_paused(false); });
  rig.run_for(50ms);
  CHECK(rig.tick() == 7);
  CHECK(ada.got<wire::Pause>().size() == 2);
  CHECK(ada.got<wire::Released>().size() == 1);
  const std::vector<TickRecord> records = rig.finish();
  CHECK(ticks_of(records, key_down()).empty());
  CHECK(ticks_of(records, InputEvent::release()) == std::vector<Tick>{4});
}

TEST_CASE("game code that throws ends its own match only, and the replay reproduces the error") {
  Rig rig;
  Probe ada = rig.join("Ada", "doomed");
  Probe bob = rig.join("Bob", "sound");
  rig.run_ticks(5);
  ada.send(wire::Command{0, "throw"});
  rig.run_for(500ms);
  CHECK(ada.goodbye().code == Farewell::game_error);
  CHECK(ada.goodbye().reason == "the game's code failed on tick 5");
  CHECK_THAT(rig.reported(HostEvent::Kind::game_failed).at(0).detail, contains("treasure"));
  CHECK(bob.connected());
  CHECK(rig.tick() == 35);

  const Verdict verdict = verify_replay(rig.disk.read(ada.welcome().match_id), tally_games());
  CHECK(verdict.status == ReplayStatus::crashed);
  CHECK(verdict.tick == 5U);
  CHECK_THAT(verdict.message, contains("treasure"));
}

TEST_CASE("a kicked player loses the seat for good") {
  Rig rig;
  Probe ada = rig.join("Ada", "m");
  rig.run_ticks(1);
  rig.order("m", [](hosting::Match& match) {
    CHECK_FALSE(match.kick(1, "nobody"));
    CHECK(match.kick(0, "cheating"));
  });
  CHECK(ada.goodbye().code == Farewell::kicked);
  CHECK(rig.greet(ada.reclaim()).goodbye().code == Farewell::seat_lost);
  rig.run_ticks(1);
  CHECK(ticks_of(rig.finish(), SeatChange::Verb::leave) == std::vector<Tick>{1});
}

TEST_CASE("a match ends soon after its last player has gone, unless it has a tick limit") {
  HostConfig config;
  config.matches = 1;
  config.plan.ticks = GENERATE(std::optional<Tick>(), 1000);
  Rig rig(config);
  rig.join("Ada", "m").send(wire::Leave{0});
  CHECK(rig.join("Bob", "second").goodbye().code == Farewell::server_full);
  rig.run_for(20s);
  CHECK(rig.finished);
  CHECK(rig.finish().size() == config.plan.ticks.value_or(300));
}

TEST_CASE("a player whose match ends while it is on its way there is placed afresh") {
  Rig rig({}, tally_games(), 2);
  rig.join("Other", "on the first thread");
  rig.join("Ada", "m");
  Probe bob = rig.connect();
  bob.send(wire::Hello{.match = "m", .seats = {{"Bob"}}});
  rig.order("m", [](hosting::Match& match) { match.end(Farewell::match_over, "enough"); });
  CHECK(bob.welcome().match == "m");
  CHECK(bob.welcome().seats.at(0).seat == 0);
}

TEST_CASE("a draining server takes back old players but no new ones, and stops after its matches") {
  Rig rig;
  Probe ada = rig.join("Ada", "m");
  rig.host->drain();
  CHECK_THAT(rig.join("Bob", "m").goodbye().reason, contains("draining"));
  Probe again = rig.greet(ada.reclaim());
  rig.run_for(500ms);
  CHECK_FALSE(rig.finished);
  again.send(wire::Command{0, "finish"});
  rig.run_for(50ms);
  CHECK(rig.finished);
  CHECK(rig.connect().goodbye().code == Farewell::shutting_down);
}

TEST_CASE("stopping tells every client, and closes every recording as complete") {
  Rig rig({}, tally_games(), 2);
  Probe ada = rig.join("Ada", "a");
  Probe bob = rig.join("Bob", "b");
  Probe mute = rig.connect();
  rig.run_ticks(7);
  rig.host->stop();
  rig.settle();
  CHECK(mute.goodbye().code == Farewell::shutting_down);
  for (Probe* probe : {&ada, &bob}) {
    CHECK(probe->got<wire::Snapshot>().back().tick == 6);
    CHECK(probe->got<wire::Result>().at(0).ticks == 7);
    CHECK(probe->goodbye().code == Farewell::shutting_down);
    CHECK(verify_replay(rig.disk.read(probe->welcome().match_id), tally_games()).status ==
          ReplayStatus::ok);
  }
}

TEST_CASE("a host whose thread has stopped waking is not responsive") {
  Rig rig;
  rig.run_for(1min);
  CHECK(rig.host->responsive());
  rig.now += 6s;
  CHECK_FALSE(rig.host->responsive());
}

}  // namespace reprise::test
