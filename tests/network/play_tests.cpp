// A real host and real clients over simulated UDP.

#include "network/scenarios.hpp"
#include "network/simulated_rig.hpp"
#include "prediction/drawing.hpp"
#include "support/catch.hpp"

namespace reprise::test {
namespace {

std::size_t count_verb(const std::vector<Applied>& events, InputEvent::Verb verb) {
  return static_cast<std::size_t>(std::ranges::count_if(
      events, [&](const Applied& entry) { return entry.event.verb == verb; }));
}

Vec3 drawn_at(ClientSession& client, SeatId seat) {
  const std::span<const Pose> scene = client.scene();
  const auto pose =
      std::ranges::find(scene, client.replica().player(seat).value().pawn, &Pose::actor);
  REQUIRE(pose != scene.end());
  return pose->transform.position;
}

void pause_match(SimulatedRig& rig, const ClientSession& client, bool paused) {
  rig.host().visit(client.match().name,
                   [paused](hosting::Match* match) { match->set_paused(paused); });
}

}  // namespace

TEST_CASE("On a bad link every press applies once and in order, and 99% of frames on their tick") {
  const Delivered delivered = play_alone<SimulatedRig>(bad_link(GENERATE(1U, 2U, 3U)), 30s);
  CHECK(delivered.presses > 200);
  CHECK(delivered.exactly_once_in_order);
  CHECK(delivered.frames > 1700);
  CHECK(delivered.on_time >= 0.99);
  CHECK(delivered.stats.reconnects == 0);
  CHECK(delivered.stats.corrections * 50 < delivered.stats.predictions);
}

TEST_CASE("On a clean link the predicted pawn is never corrected") {
  const auto round_trip = GENERATE(0ms, 100ms, 230ms);
  const Delivered delivered = play_alone<SimulatedRig>({round_trip, 0ms, 0, 5}, 20s);
  CHECK(delivered.on_time == 1);
  CHECK(delivered.stats.predictions > 350);
  CHECK(delivered.stats.corrections == 0);
  // The lead is no longer than it needs to be: two ticks, and half a snapshot's interval.
  CHECK(delivered.stats.input_delay.latest < round_trip + 60ms);
}

TEST_CASE("A client predicts presses that come close together by the rules of its match") {
  HostConfig config = arena_config(1, {{"boxes", "0"}});
  config.plan.setup.engine_rules = GENERATE(1U, 2U);
  SimulatedRig rig(config);
  ClientSession& client = rig.join({}, {100ms});
  rig.run(1s);
  CHECK(client.match().engine_rules == config.plan.setup.engine_rules);
  client.send(InputEvent::down(control("KeyW")));
  for (int round = 0; round < 4; ++round) {
    for (const char* key : {"Space", "KeyC", "KeyC", "KeyC", "KeyC"}) {
      client.send(InputEvent::up(control(key)));
      client.send(InputEvent::down(control(key)));
    }
    rig.run(1s);
  }
  CHECK(client.stats().predictions > 50);
  CHECK(client.stats().corrections == 0);
}

TEST_CASE("A pawn that runs into a parked buggy is not corrected either") {
  SimulatedRig rig(arena_config(1, {{"boxes", "0"}, {"size", "15.003"}}));
  ClientSession& client = rig.join({}, {100ms});
  rig.run(1s);
  Vec3 buggy;
  client.replica().each<Transform>([&](EntityId actor, const Transform& transform) {
    buggy = client.replica().value(actor, "Vehicle", "rider") ? transform.position : buggy;
  });
  client.send(InputEvent::aim(yaw_of(buggy - drawn_at(client, 0)) + 2_deg, 0_deg));
  client.send(InputEvent::down(control("KeyW")));
  double nearest = 100;
  rig.run(5s, [&] { nearest = std::min(nearest, metres(buggy - drawn_at(client, 0))); });
  CHECK(nearest < 1.21);
  CHECK(client.stats().corrections == 0);
}

TEST_CASE("A shot at a strafing target as it was drawn hits, and misses without compensation") {
  const LinkConditions link = GENERATE(LinkConditions{100ms}, bad_link(4));
  const Shots compensated = duel<SimulatedRig>(link, true, 30s);
  CHECK(compensated.fired > 60);
  CHECK(compensated.share() >= 0.95);
  const Shots plain = duel<SimulatedRig>(link, false, 15s);
  CHECK(plain.fired > 30);
  CHECK(plain.share() < 0.4);
}

TEST_CASE("The server cuts a claim of lag to its limit before recording it") {
  HostConfig config = arena_config(1);
  config.limits.rewind = 100ms;
  SimulatedRig rig(config);
  rig.join({}).send(InputEvent::rewind(1000));
  rig.run(1s);
  CHECK(applied_events(rig.finish()).at(0).event == InputEvent::rewind(6));
}

TEST_CASE("A key moves the own pawn within two ticks, and others see it glide") {
  SimulatedRig rig(arena_config(1, {{"boxes", "0"}, {"size", "200"}}));
  ClientSession& walker = rig.join({.players = {{"Walker", 0}}}, bad_link(1));
  ClientSession& watcher = rig.join({.players = {{"Watcher", 1}}}, bad_link(2));
  rig.run(4s);
  const Vec3 start = drawn_at(walker, 0);
  walker.send(InputEvent::down(control("KeyW")));
  walker.send(InputEvent::look(90_deg, 10_deg));
  CHECK((walker.aim() == ControlRotation{90_deg, 10_deg}));
  rig.run(34ms);
  CHECK(drawn_at(walker, 0).x < start.x);
  CHECK((walker.replica().player(0)->transform->position == start));

  rig.run(1s);
  // At 4 m/s, a frame of the display is 28 mm.
  std::array last{drawn_at(walker, 0), drawn_at(watcher, 0)};
  int uneven = 0;
  rig.run(display_period, [&] { last = {drawn_at(walker, 0), drawn_at(watcher, 0)}; });
  rig.run(5s, [&] {
    const std::array now{drawn_at(walker, 0), drawn_at(watcher, 0)};
    for (std::size_t view = 0; view < now.size(); ++view) {
      uneven += std::abs(metres(now[view] - last[view]) - 0.028) > 0.008 ? 1 : 0;
    }
    last = now;
  });
  CHECK(uneven < 15);
}

TEST_CASE("A wrong prediction is corrected without a jump") {
  SimulatedRig rig(arena_config(1, {{"boxes", "0"}}));
  ClientSession& client = rig.join({}, {100ms});
  rig.run(2s);
  // The press is predicted at once, but reaches the server 200 ms late.
  rig.cut = true;
  client.send(InputEvent::down(control("KeyW")));
  rig.run(250ms);
  rig.cut = false;
  Vec3 last = drawn_at(client, 0);
  double longest_step = 0;
  rig.run(1s, [&] {
    const Vec3 now = drawn_at(client, 0);
    longest_step = std::max(longest_step, metres(now - std::exchange(last, now)));
  });
  CHECK(client.stats().corrections > 0);
  CHECK(longest_step < 0.1);

  client.send(InputEvent::up(control("KeyW")));
  rig.run(2s);
  CHECK((drawn_at(client, 0) == client.replica().player(0)->transform->position));
}

TEST_CASE("The clock finds its lead again after a stall or a pause") {
  SimulatedRig rig(arena_config(1));
  ClientSession& client = rig.join({}, {60ms});
  rig.run(2s);
  SECTION("of the server") {
    rig.host_stalls = true;
    rig.run(GENERATE(400ms, 2000ms));
    rig.host_stalls = false;
  }
  SECTION("of the client") {
    rig.clients_stall = true;
    rig.run(5s);
    rig.clients_stall = false;
  }
  SECTION("by the operator") {
    pause_match(rig, client, true);
    rig.run(200ms);
    const std::uint64_t frames = client.stats().frames_sent;
    rig.run(20s);
    CHECK(client.stats().frames_sent == frames);
    pause_match(rig, client, false);
  }
  rig.run(12s);
  const ClientStats before = client.stats();
  rig.run(4s);
  CHECK(client.stats().reconnects == 0);
  CHECK(client.stats().late_frames == before.late_frames);
  CHECK(client.stats().frames_sent - before.frames_sent >= 239);
  CHECK(client.stats().input_delay.latest < 120ms);
}

TEST_CASE("After an outage the client is back on its pawn, and no press is lost or doubled") {
  const auto outage = GENERATE(500ms, 2000ms, 5000ms, 15000ms);
  SimulatedRig rig(arena_config(1));
  MarkedPlayer player(rig, bad_link(6));
  rig.run(3s);
  rig.cut = true;
  rig.run(outage);
  CHECK(player.status() == (outage > 4s ? ClientStatus::reconnecting : ClientStatus::playing));
  rig.cut = false;
  rig.run(8s);
  CHECK(player.status() == ClientStatus::playing);
  CHECK(player.stats().reconnects == (outage > 4s ? 1 : 0));
  player.rest();
  rig.run(1s);
  CHECK(player.judge(rig.finish()).exactly_once_in_order);
}

TEST_CASE("A key that is held through an outage acts again, with no second press") {
  SimulatedRig rig(arena_config(1, {{"boxes", "0"}, {"size", "400"}}));
  ClientSession& client = rig.join({});
  client.send(InputEvent::down(control("KeyW")));
  rig.run(1s);
  const ActorId pawn = client.replica().player(0)->pawn;
  rig.cut = true;
  rig.run(GENERATE(1500ms, 6000ms));
  rig.cut = false;
  rig.run(5s);
  CHECK(client.replica().find<Character>(pawn).value().velocity.z == -4);
  const std::vector<Applied> applied = applied_events(rig.finish());
  CHECK(count_verb(applied, InputEvent::Verb::down) == 1);
  CHECK(count_verb(applied, InputEvent::Verb::release) == 1);
  CHECK(count_verb(applied, InputEvent::Verb::repeat) == 1);
}

TEST_CASE("A newcomer whose Hello meets a restarted or a stalled server gets one seat") {
  SimulatedRig rig(arena_config(1));
  const ClientSession& client = rig.join({}, {100ms});
  for (int wait = 0; wait < 1000 && rig.listener().stats().peers == 0; ++wait) {
    rig.run(1ms);
  }
  rig.run(60ms);
  REQUIRE(rig.listener().stats().peers == 1);
  if (GENERATE(true, false)) {
    rig.restart_listener();
  } else {
    rig.host_stalls = true;
    rig.run(3s);
    rig.host_stalls = false;
  }
  rig.run(2s);
  CHECK(client.status() == ClientStatus::playing);
  CHECK(client.replica().players().size() == 1);
}

TEST_CASE("A client gives up in its own time, and says why") {
  SimulatedRig rig(arena_config(1));
  ClientSession& joined = rig.join({.address = "there", .reconnect_timeout = 2s});
  ClientSession& patient = rig.join({.reconnect_timeout = 100s});
  rig.run(1s);
  rig.cut = true;
  ClientSession& late = rig.join({.address = "there"});
  rig.run(7s);
  CHECK(joined.status() == ClientStatus::failed);
  CHECK_THAT(joined.problem(), contains("cannot reconnect to there"));
  CHECK(late.problem() == "cannot connect to there: no answer");
  rig.run(40s);
  rig.cut = false;
  rig.run(5s);
  CHECK(patient.status() == ClientStatus::ended);
  CHECK_THAT(patient.problem(), contains("ended while the connection was lost"));
  CHECK(patient.result());
}

TEST_CASE("Seats on one link act apart, and leave behind their last input") {
  SimulatedRig rig(arena_config(1));
  ClientSession& pair = rig.join({.players = {{"Ada"}, {"Bob"}}}, bad_link(8));
  rig.run(3s);
  ClientSession& spectator = rig.join({.players = {}}, bad_link(9));
  pair.send(InputEvent::aim(45_deg, 0_deg), 1);
  pair.command("hello", 1);
  rig.run(3s);
  CHECK(std::ranges::count_if(pair.scene(), &Pose::predicted) == 2);
  CHECK(spectator.replica().player(0)->aim.yaw == 0_deg);
  CHECK(spectator.replica().player(1)->aim.yaw == 45_deg);

  pair.forfeit("bored", 0);
  rig.run(2s);
  CHECK(pair.status() == ClientStatus::playing);
  CHECK(spectator.replica().player(0)->state.forfeited);
  pair.send(InputEvent::down(control("KeyJ")), 1);
  pair.leave();
  rig.run(2s);
  CHECK_FALSE(spectator.replica().player(1));
  CHECK(presses_among(applied_events(rig.finish(), 1)) ==
        std::vector{InputEvent::down(control("KeyJ"))});
}

TEST_CASE("Eight restless players are each sent under 2,500 bytes a second") {
  SimulatedRig rig(arena_config(1));
  std::deque<MarkedPlayer> players;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    players.emplace_back(rig, LinkConditions{.seed = seed});
  }
  rig.run(2s);
  const std::uint64_t before = players[0].stats().bytes_down;
  rig.run(8s);
  CHECK((players[0].stats().bytes_down - before) / 8 < 2500);
}

TEST_CASE("A crowded match streams in over a bad link, and what has come does not flicker") {
  HostConfig config = arena_config(1, {{"size", "200"}});
  config.plan.setup.bots = 300;
  SimulatedRig rig(config);
  ClientSession& client = rig.join({.listen = false}, bad_link(3));
  std::ptrdiff_t most_scenery = 0;
  const auto scenery_stays = [&] {
    const std::ptrdiff_t scenery = std::ranges::count_if(client.scene(), [&](const Pose& pose) {
      return client.replica()
                 .find<Collider>(pose.actor)
                 .value_or(Collider{.channel = channel::none})
                 .channel == channel::scenery;
    });
    REQUIRE(scenery >= std::exchange(most_scenery, scenery));
  };
  rig.run(4s, scenery_stays);
  const ClientStats before = client.stats();
  rig.run(3s, scenery_stays);
  CHECK(client.stats().snapshots - before.snapshots > 42);
  CHECK((client.stats().bytes_down - before.bytes_down) / 3 < 28'000);
  CHECK(most_scenery > 100);
}

}  // namespace reprise::test
