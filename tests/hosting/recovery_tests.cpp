#include "rig.hpp"

namespace reprise::test {

TEST_CASE("a dropped player's input is released, and the seat is kept with its score") {
  Rig rig;
  Probe ada = rig.join();
  ada.frame({key_down()});
  rig.run_ticks(5);
  ada.hang_up();
  rig.run_for(20s);

  Probe again = rig.greet(ada.reclaim());
  CHECK(again.welcome().epoch == ada.welcome().epoch);
  CHECK(again.welcome().seats ==
        std::vector<wire::SeatGrant>{{0, "Ada", ada.welcome().seats.at(0).secret, 1}});
  again.frame({key_down()});  // A frame that the server already has.
  again.frame({key_down()});
  rig.run_ticks(1);

  const std::vector<TickRecord> records = rig.finish();
  CHECK(again.got<wire::Result>().at(0).result.standings.at(0).score == 2);
  CHECK(ticks_of(records, InputEvent::release()) == std::vector<Tick>{5});
  CHECK(ticks_of(records, SeatChange::Verb::stand_in) == std::vector<Tick>{5});
  CHECK(ticks_of(records, SeatChange::Verb::take_back) == std::vector{again.welcome().tick});
  CHECK(ticks_of(records, SeatChange::Verb::leave).empty());
}

TEST_CASE("frames that were waiting when a connection dropped still apply, before the release") {
  Rig rig;
  Probe ada = rig.join();
  ada.frame({key_down()}, 10);
  ada.hang_up();
  rig.run_ticks(20);
  const std::vector<TickRecord> records = rig.finish();
  CHECK(ticks_of(records, key_down()) == std::vector<Tick>{10});
  CHECK(ticks_of(records, InputEvent::release()) == std::vector<Tick>{11});
}

TEST_CASE("a client reconnects and then its old socket closes: the seat is kept, with no leave") {
  Rig rig;
  Probe old = rig.join();
  rig.run_ticks(3);
  Probe fresh = rig.greet(old.reclaim());
  CHECK(old.goodbye().code == Farewell::replaced);
  old.hang_up();
  for (int second = 0; second < 40; ++second) {
    fresh.send(wire::Ping{});
    rig.run_for(1s);
  }
  CHECK(fresh.connected());
  const std::vector<TickRecord> records = rig.finish();
  CHECK(ticks_of(records, SeatChange::Verb::join).size() == 1);
  CHECK(ticks_of(records, SeatChange::Verb::stand_in).empty());
  CHECK(ticks_of(records, SeatChange::Verb::leave).empty());
}

TEST_CASE(
    "a seat is given up when its grace runs out, and its secret does not fit the next player") {
  Rig rig;
  Probe ada = rig.join("Ada", "m");
  ada.hang_up();
  rig.run_for(31s);
  CHECK(rig.join("Ada", "m").welcome().seats.at(0).seat == 0);
  CHECK(rig.greet(ada.reclaim()).goodbye().code == Farewell::seat_lost);
  rig.run_ticks(1);
  CHECK(ticks_of(rig.finish(), SeatChange::Verb::leave) == std::vector<Tick>{1800});
}

TEST_CASE("a seat is reclaimed only with its own secret, which is in no replay") {
  Rig rig;
  Probe ada = rig.join("Ada");
  Probe eve = rig.join("Eve");
  wire::Hello theft = eve.reclaim();
  theft.seats.at(0).seat = 0;
  CHECK(rig.greet(theft).goodbye().code == Farewell::seat_lost);
  CHECK(ada.connected());

  rig.run_ticks(3);
  rig.crash();
  rig.key = "another server's key, with the same replay";
  rig.start();
  CHECK(rig.greet(ada.reclaim()).goodbye().code == Farewell::seat_lost);
}

TEST_CASE("with nobody to show it to, a crash loses at most 250 ms of play") {
  Rig rig;
  rig.join().hang_up();
  for (Tick run = 1; run < 50; ++run) {
    rig.run_ticks(run);
    const Tick before = rig.tick();
    rig.crash();
    rig.start();
    CHECK(before - rig.tick() <= 15);
  }
  CHECK(rig.finish().size() > 600);
}

TEST_CASE("a resumed match starts a new epoch, releases every seat and takes its players back") {
  HostConfig config;
  config.plan.ticks = 1000;
  Rig rig(config);
  rig.join("Gone", "m").send(wire::Leave{0});
  rig.run_ticks(2);
  Probe ada = rig.join("Ada", "m");
  rig.join("Quitter", "m").send(wire::Leave{1, "bored"});
  Probe bob = rig.join("Bob", "m");
  const wire::Actions stale = ada.frame({key_down()});
  rig.run_ticks(700);
  rig.crash();
  rig.config.plan.ticks.reset();
  rig.start();
  const Tick resumed_at = rig.tick();

  Probe again = rig.greet(ada.reclaim());
  CHECK(again.welcome().match_id == ada.welcome().match_id);
  CHECK(again.welcome().epoch != ada.welcome().epoch);
  CHECK(again.welcome().seats.at(0).received == 0);
  CHECK(rig.greet(bob.reclaim()).connected());
  CHECK(rig.join("Late", "m").welcome().seats.at(0).seat == 3);
  again.send(stale);
  rig.run_for(6s);

  const std::vector<TickRecord> records = rig.finish();
  CHECK(records.size() == 1000);
  CHECK(ticks_of(records, key_down()).size() == 1);
  CHECK(records.at(resumed_at).events ==
        std::vector<SeatEvent>{{0, InputEvent::release()}, {2, InputEvent::release()}});
}

TEST_CASE("resuming leaves finished, foreign and damaged files as they are") {
  Rig rig;
  rig.join("Ada", "done").send(wire::Command{0, "finish"});
  const std::string damaged = rig.join("Bob", "damaged").welcome().match_id;
  rig.run_for(3s);
  rig.crash();
  Bytes& bytes = rig.disk.files.at(damaged);
  rig.disk.files["renamed"] = bytes;
  bytes[bytes.size() - 600] ^= std::byte{1};
  rig.disk.files["empty"] = {};
  const auto before = rig.disk.files;

  rig.start();
  rig.run_for(1s);
  CHECK(rig.host->listings().empty());
  CHECK(rig.reported(HostEvent::Kind::resume_failed).size() == 3);
  CHECK((rig.disk.files == before));
}

}  // namespace reprise::test
