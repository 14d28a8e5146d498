#include "rig.hpp"

namespace reprise::test {
namespace {

using Ticks = std::vector<Tick>;

std::int32_t score_of(Probe& probe) {
  return probe.got<wire::Result>().at(0).result.standings.at(0).score;
}

/// A verifiable ClientMessage with this union tag, whose body is an empty table or is absent.
Bytes bare_message(std::uint8_t tag, bool has_body) {
  const std::uint8_t body_offset = has_body ? 8 : 0;
  const std::vector<std::uint8_t> bytes{
      32, 0, 0,  0,                                      // size
      12, 0, 0,  0,                                      // root
      8,  0, 12, 0, 4,   0, body_offset, 0,              // its vtable
      8,  0, 0,  0, tag, 0, 0,           0, 8, 0, 0, 0,  // vtable, tag, body
      4,  0, 4,  0, 4,   0, 0,           0};             // an empty vtable and its table
  const ByteView view = std::as_bytes(std::span(bytes));
  return {view.begin(), view.end()};
}

}  // namespace

TEST_CASE("a frame waits for its tick, and the snapshot says how early it was") {
  Rig rig;
  Probe ada = rig.join();
  rig.run_ticks(3);
  ada.frame({key_down()}, 7);
  rig.run_ticks(3);
  CHECK(ada.got<wire::Snapshot>().back().seats.at(0) == wire::SeatProgress{0, 4});
  rig.run_ticks(3);
  CHECK(ada.got<wire::Snapshot>().back().seats.at(0) == wire::SeatProgress{1, std::nullopt});
  ada.frame({key_up()}, 1'000'000);
  rig.run_ticks(40);
  const std::vector<TickRecord> records = rig.finish();
  CHECK(ticks_of(records, key_down()) == Ticks{7});
  CHECK(ticks_of(records, key_up()) == Ticks{9 + 30});
}

TEST_CASE("one press, then wake-ups that run 0, 0 and 3 ticks, is exactly one edge") {
  Rig rig;
  Probe ada = rig.join();
  rig.run_ticks(1);
  ada.frame({key_down()});
  for (const Instant pause : {1ms, 1ms, 48ms}) {
    rig.now += pause;
    rig.host->wake(0);
  }
  REQUIRE(rig.tick() == 4);
  rig.finish();
  CHECK(score_of(ada) == 1);
}

TEST_CASE("down and up in two frames that bunch into one tick are one press, and not held") {
  Rig rig;
  Probe ada = rig.join();
  rig.run_ticks(5);
  ada.frame({key_down()}, 4);
  ada.frame({key_up()}, 5);
  rig.run_ticks(2);
  CHECK(rig.finish().at(5).events == std::vector<SeatEvent>{{0, key_down()}, {0, key_up()}});
  CHECK(score_of(ada) == 1);
}

TEST_CASE("a press that comes two ticks late, twice, applies once on the next and counts as late") {
  Rig rig;
  Probe ada = rig.join();
  rig.run_ticks(10);
  const wire::Actions late = ada.frame({key_down(), key_up()}, 8);
  rig.run_ticks(1);
  ada.send(late);
  ada.send(wire::Ping{77});
  rig.run_ticks(1);
  const wire::Pong pong = ada.got<wire::Pong>().at(0);
  CHECK(std::tuple(pong.stamp, pong.tick, pong.late) == std::tuple(77U, 11U, 1U));
  CHECK(ada.got<wire::Snapshot>().back().seats.at(0).lead == -2);
  CHECK(rig.metrics().late_frames.value() == 1);
  CHECK(rig.metrics().duplicate_frames.value() == 1);
  CHECK(rig.metrics().missing_frames.value() == 1);
  CHECK(ticks_of(rig.finish(), key_down()) == Ticks{10});
}

TEST_CASE("on a lossy link, a frame that overtakes another waits to be sent again") {
  Rig rig;
  Probe ada = rig.connect();
  ada.pipe->lossless = false;
  ada.send(wire::Hello{.seats = {{"Ada"}}});
  rig.settle();
  ada.sequence = 1;
  const wire::Actions second = ada.frame({key_up()});
  rig.run_ticks(1);
  ada.sequence = 0;
  ada.frame({key_down()});
  ada.send(second);
  rig.run_ticks(1);
  const std::vector<TickRecord> records = rig.finish();
  CHECK(records.at(0).events.empty());
  CHECK(records.at(1).events == std::vector<SeatEvent>{{0, key_down()}, {0, key_up()}});
}

TEST_CASE(
    "a client that falls silent holding a key gets one recorded release, and then is dropped") {
  Rig rig;
  Probe ada = rig.join();
  ada.frame({key_down("KeyW")});
  rig.run_for(9s);
  CHECK(ada.got<wire::Released>().size() == 1);
  CHECK(ada.connected());
  rig.run_for(2s);
  CHECK(ada.goodbye().code == Farewell::timed_out);
  CHECK(ticks_of(rig.finish(), InputEvent::release()) == Ticks{60});
}

TEST_CASE("pings keep a hold alive") {
  Rig rig;
  Probe ada = rig.join();
  ada.frame({key_down("KeyW")});
  for (int i = 0; i < 30; ++i) {
    rig.run_for(500ms);
    ada.send(wire::Ping{});
  }
  CHECK(ticks_of(rig.finish(), InputEvent::release()).empty());
}

TEST_CASE("sending more frames does not move a pawn faster") {
  const auto hash_with = [](int frames_a_tick) {
    Rig rig;
    Probe ada = rig.join();
    for (int tick = 0; tick < 30; ++tick) {
      for (int i = 0; i < frames_a_tick; ++i) {
        ada.frame({InputEvent::repeat(control("KeyW"))});
      }
      rig.run_ticks(1);
    }
    rig.finish();
    return rig.reported(HostEvent::Kind::match_ended).at(0).hash;
  };
  CHECK(hash_with(1) == hash_with(7));
}

TEST_CASE("a claim to see further back than the limit is cut before it is recorded") {
  HostConfig config;
  config.limits.rewind = 100ms;
  Rig rig(config);
  rig.join().frame({InputEvent::rewind(4), InputEvent::rewind(14)});
  rig.run_ticks(1);
  CHECK(rig.finish().at(0).events ==
        std::vector<SeatEvent>{{0, InputEvent::rewind(4)}, {0, InputEvent::rewind(6)}});
}

TEST_CASE("a command waits for the frames sent before it") {
  Rig rig;
  Probe ada = rig.join();
  ada.frame({key_down()}, 5);
  ada.send(wire::Command{0, "finish"});
  rig.run_for(1s);
  CHECK(ada.goodbye().code == Farewell::match_over);
  CHECK(score_of(ada) == 1);
  CHECK(ticks_of(rig.finish(), SeatChange::Verb::command) == Ticks{6});
}

TEST_CASE("a bad message costs only its sender the connection") {
  Rig rig;
  Probe ada = rig.join("Ada");
  Probe eve = rig.join("Eve");
  std::string reason;
  SECTION("an unknown union tag") {
    eve.send_bytes(bare_message(99, true));
    reason = "unknown kind of message 99";
  }
  SECTION("no body") {
    eve.send_bytes(bare_message(2, false));
    reason = "body is missing";
  }
  SECTION("a missing field") {
    eve.send_bytes(bare_message(3, true));
    reason = "text is missing";
  }
  SECTION("no FlatBuffer") {
    eve.send_bytes(bytes_of(std::string_view("\4\0\0\0\xff\xff\xff\xff", 8)));
    reason = "not a well-formed";
  }
  SECTION("a huge size") {
    eve.send_bytes(bytes_of("GET / HTTP/1.1\r\n"));
    reason = "limit of 16384 bytes";
  }
  SECTION("a control that does not exist") {
    eve.frame({{InputEvent::Verb::down, 9999}});
    reason = "out of range";
  }
  SECTION("an action that does not exist") {
    eve.frame({InputEvent::set(Name("fly"), 1)});
    reason = "action that the game lacks";
  }
  SECTION("too many events in a frame") {
    eve.frame(std::vector(129, key_down()));
    reason = "more than 128 events";
  }
  SECTION("too many events waiting") {
    for (int i = 0; i < 70; ++i) {
      eve.frame(std::vector(128, key_down("KeyW")));
    }
    reason = "8192 events";
  }
  SECTION("too many messages") {
    for (int i = 0; i < 2100; ++i) {
      eve.send(wire::Ping{});
    }
    reason = "more than 500 messages a second";
  }
  SECTION("a second Hello") {
    eve.send(wire::Hello{});
    reason = "only once";
  }
  ada.frame({key_down()});
  rig.run_ticks(6);
  CHECK_THAT(eve.goodbye().reason, contains(reason));
  CHECK(ada.got<wire::Snapshot>().size() == 2);
  CHECK(ticks_of(rig.finish(), key_down()) == Ticks{0});
}

}  // namespace reprise::test
