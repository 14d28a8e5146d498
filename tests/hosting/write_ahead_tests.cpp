#include "checks/verify.hpp"
#include "rig.hpp"

namespace reprise::test {
namespace {

Tick ticks_on_disk(Rig& rig) {
  return static_cast<Tick>(records_of(Source::memory(rig.disk.only_file())).size());
}

/// Keeps its link alive for so long.
void play_for(Rig& rig, const Probe& probe, Instant time) {
  for (const Instant end = rig.now + time; rig.now < end; rig.run_for(100ms)) {
    probe.send(wire::Ping{});
  }
}

}  // namespace

TEST_CASE("no welcome or snapshot leaves before the disk has what lies behind it") {
  Rig rig;
  rig.disk.latency = 70ms;
  Probe ada = rig.join();
  ada.send(wire::Ping{});
  rig.run_for(69ms);
  CHECK(ada.got<wire::Welcome>().empty());
  CHECK(ada.got<wire::Pong>().empty());
  for (int moment = 0; moment < 100; ++moment) {
    rig.run_for(7ms);
    const std::vector<wire::Snapshot> shown = ada.got<wire::Snapshot>();
    REQUIRE((shown.empty() || shown.back().tick < ticks_on_disk(rig)));
  }
  CHECK(ada.got<wire::Snapshot>().size() >= 10);
  CHECK(rig.reported(HostEvent::Kind::recorder_behind).empty());
}

TEST_CASE("play goes on ahead of a stalled disk, says so, and waits for it again afterwards") {
  Rig rig;
  Probe ada = rig.join();
  rig.run_ticks(6);
  rig.disk.stalled_until = rig.now + 3s;
  play_for(rig, ada, 2s);
  CHECK(ada.got<wire::Snapshot>().back().tick + 3 >= rig.tick());
  CHECK(ticks_on_disk(rig) == 6);
  CHECK(rig.reported(HostEvent::Kind::recorder_behind).size() == 1);
  CHECK(rig.reported(HostEvent::Kind::recorder_caught_up).empty());

  play_for(rig, ada, 2s);
  CHECK(rig.reported(HostEvent::Kind::recorder_caught_up).size() == 1);
  rig.disk.stalled_until = rig.now + 150ms;
  rig.run_for(140ms);
  CHECK(ada.got<wire::Snapshot>().back().tick < ticks_on_disk(rig));
}

TEST_CASE("a stall of the whole server is not taken for a slow disk") {
  Rig rig;
  rig.disk.latency = 1ms;
  rig.join();
  rig.run_for(2ms);
  rig.disk.stalled_until = rig.now + 5s + 60ms;
  rig.run_for(55ms);
  rig.now += 5s;
  rig.run_for(1s);
  CHECK(rig.reported(HostEvent::Kind::recorder_behind).empty());
}

TEST_CASE("a result waits for the disk however long, and pings are answered meanwhile") {
  Rig rig;
  Probe ada = rig.join();
  rig.run_ticks(3);
  rig.disk.stalled_until = rig.now + 20s;
  ada.send(wire::Command{0, "finish"});
  play_for(rig, ada, 19s);
  CHECK(ada.got<wire::Result>().empty());
  CHECK(ada.got<wire::Pong>().size() == 190);
  rig.run_for(2s);
  CHECK(ada.got<wire::Result>().size() == 1);
  CHECK(ada.goodbye().code == Farewell::match_over);
}

TEST_CASE("a match that outlived its recording has one result, and its file stays incomplete") {
  Rig rig;
  Probe ada = rig.join();
  rig.run_ticks(30);
  rig.disk.room = 50;
  rig.run_ticks(30);
  ada.send(wire::Command{0, "finish"});
  rig.run_for(1s);
  CHECK(ada.got<wire::Result>().at(0).ticks == 61);
  CHECK(rig.reported(HostEvent::Kind::recorder_failed).size() == 1);

  rig.crash();
  rig.disk.room = SIZE_MAX;
  rig.start();
  rig.run_for(10s);
  CHECK(rig.reported(HostEvent::Kind::match_ended).size() == 1);
  CHECK(rig.reported(HostEvent::Kind::resume_failed).empty());
  CHECK_THAT(rig.reported(HostEvent::Kind::warning).at(0).detail, contains("recording failed"));
  CHECK(verify_replay(Source::memory(rig.disk.only_file()), tally_games()).status ==
        ReplayStatus::incomplete);
}

TEST_CASE("a finished replay is no larger for having been written ahead") {
  Rig rig;
  Probe ada = rig.join();
  for (int tick = 0; tick < 700; ++tick) {
    ada.frame({InputEvent::look(Angle::from_steps(tick % 17), {})});
    rig.run_ticks(1);
  }
  const std::vector<TickRecord> records = rig.finish();
  const ReplayHeader header = ReplayReader(Source::memory(rig.disk.only_file())).header();
  Bytes offline;
  Simulation simulation(tally_games()[0], header.setup);
  ReplayWriter writer(simulation, [&](ByteView bytes) { ByteWriter(offline).bytes(bytes); },
                      {.metadata = header.metadata});
  for (const TickRecord& record : records) {
    writer.step(simulation, record);
  }
  writer.finish(simulation);
  CHECK((rig.disk.only_file() == offline));
}

}  // namespace reprise::test
