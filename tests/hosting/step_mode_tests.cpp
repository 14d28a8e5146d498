#include "rig.hpp"

namespace reprise::test {
namespace {

HostConfig stepping(int players, int decide_every = 1) {
  HostConfig config;
  config.plan.random_seed = false;
  config.step = {.enabled = true, .players = players, .decide_every = decide_every};
  return config;
}

}  // namespace

TEST_CASE("a step match waits for its players, and records their joins at tick 0 in seat order") {
  Rig rig(stepping(2));
  Probe quitter = rig.join("Quitter", "m", 0);
  quitter.hang_up();
  Probe bob = rig.join("Bob", "m", 5);
  rig.run_for(10min);
  CHECK(bob.got<wire::Snapshot>().empty());
  Probe ada = rig.join("Ada", "m");
  CHECK(bob.got<wire::Snapshot>().at(0).tick == 0);
  CHECK(rig.greet(bob.reclaim()).goodbye().code == Farewell::seat_lost);
  CHECK(rig.join("Late", "m").goodbye().code == Farewell::match_full);
  CHECK(rig.finish() == std::vector<TickRecord>{{.changes = {{SeatChange::Verb::join, 0, "Ada"},
                                                             {SeatChange::Verb::join, 5, "Bob"}}}});
}

TEST_CASE("a step is played once every seat has answered, and lasts --decide-every ticks") {
  Rig rig(stepping(2, 4));
  Probe ada = rig.join("Ada");
  Probe bob = rig.join("Bob");
  ada.frame({key_down()});
  ada.frame({key_up()});
  CHECK(rig.tick() == 1);
  bob.frame();
  CHECK(ada.got<wire::Snapshot>().back().tick == 4);
  bob.frame();
  CHECK(ada.got<wire::Snapshot>().back().tick == 8);
  const std::vector<TickRecord> records = rig.finish();
  CHECK(ticks_of(records, key_down()) == std::vector<Tick>{1});
  CHECK(ticks_of(records, key_up()) == std::vector<Tick>{5});
}

TEST_CASE("in step mode, answering fast or slowly gives the same hashes") {
  const auto play = [](Instant thought, bool ada_first) {
    Rig rig(stepping(2));
    Probe ada = rig.join("Ada", "", 0);
    Probe bob = rig.join("Bob", "", 1);
    for (int step = 0; step < 20; ++step) {
      for (const bool is_ada : {ada_first, !ada_first}) {
        Probe& probe = is_ada ? ada : bob;
        rig.run_for(thought);
        probe.frame({step % 3 == 0 ? key_down("KeyW") : key_up("KeyW"), key_down(), key_up()});
        probe.send(wire::Command{static_cast<SeatId>(is_ada ? 0 : 1), "hello"});
      }
    }
    const std::vector<TickRecord> records = rig.finish();
    return std::pair(records, rig.reported(HostEvent::Kind::match_ended).at(0).hash);
  };
  CHECK(play(0s, true) == play(2400ms, false));
}

TEST_CASE(
    "in step mode, a seat that hangs or exits forfeits on the record, and the others finish") {
  HostConfig config = stepping(3);
  config.plan.ticks = 5;
  Rig rig(config);
  Probe ada = rig.join("Ada");
  Probe hangs = rig.join("Hangs");
  Probe exits = rig.join("Exits");
  ada.frame();
  exits.frame();
  exits.hang_up();
  rig.run_for(4900ms);
  CHECK(rig.tick() == 1);
  rig.run_for(200ms);
  CHECK(hangs.goodbye().reason == "no answer within 5000 ms");
  for (int step = 0; step < 3; ++step) {
    ada.frame();
  }
  const MatchResult result = ada.got<wire::Result>().at(0).result;
  REQUIRE(result.standings.size() == 3);
  CHECK((!result.standings[0].forfeited && result.standings[1].forfeited &&
         result.standings[2].forfeited));
  const std::vector<TickRecord> records = rig.finish();
  CHECK(records.at(1).changes ==
        std::vector<SeatChange>{{SeatChange::Verb::forfeit, 1, "no answer within 5000 ms"}});
  CHECK(records.at(2).changes ==
        std::vector<SeatChange>{{SeatChange::Verb::forfeit, 2, "the connection was lost"}});
}

TEST_CASE("answers are not held to the message rate, and spectators are not sent every step") {
  Rig rig(stepping(1));
  Probe ada = rig.join("Ada");
  Probe watcher = rig.greet({});
  wire::Actions answer = ada.frame();
  while (++answer.frames[0].sequence <= 3000) {
    ada.send(answer);
  }
  rig.run_for(100ms);
  CHECK(rig.tick() == 3001);
  CHECK(watcher.got<wire::Snapshot>().size() == 1);
}

TEST_CASE("a step match that never began leaves no replay, and does not count towards --matches") {
  HostConfig config = stepping(2);
  config.matches = 1;
  Rig rig(config);
  rig.join().hang_up();
  rig.run_for(10s);
  CHECK(rig.host->listings().empty());
  CHECK(rig.disk.files.empty());
  CHECK(rig.join().connected());
}

}  // namespace reprise::test
