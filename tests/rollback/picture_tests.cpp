// What a renderer gets from a rollback client.

#include "karts.hpp"
#include "lan.hpp"
#include "prediction/drawing.hpp"
#include "sparks_game.hpp"

namespace reprise::test {
namespace {

using Stage = Client::Event::Stage;

Tick ticks_ahead(Lan::Guest& guest) { return guest->predicted().tick() - guest->replica().tick(); }

Lan::Guest& join_predicting_events(Lan& lan, std::chrono::milliseconds round_trip) {
  ClientOptions options = lan.by_rollback(round_trip);
  options.rollback.predict_events = true;
  Lan::Guest& guest = lan.join(options);
  lan.run(2s);
  return guest;
}

std::vector<Stage> stages_of(const std::vector<Client::Event>& events) {
  std::vector<Stage> stages(events.size());
  std::ranges::transform(events, stages.begin(), &Client::Event::stage);
  return stages;
}

TEST_CASE(
    "a command shows at once in the predicted world, and a round trip later in the confirmed") {
  Lan lan(sparks_game(), match_with());
  Lan::Guest& player = join_predicting_events(lan, 200ms);
  player->send_command("Light x=3");
  lan.run(20ms);
  CHECK(player->predicted_world()->state<SparkCount>().lit == 1);
  CHECK(player->predicted().state<SparkCount>().value().lit == 1);
  CHECK(player->confirmed_world()->state<SparkCount>().lit == 0);
  CHECK(stages_of(player.events) == std::vector{Stage::predicted});

  lan.run(1s, [&] { REQUIRE(player->predicted_world()->state<SparkCount>().lit == 1); });
  CHECK(player->replica().state<SparkCount>().value().lit == 1);
  REQUIRE(stages_of(player.events) == std::vector{Stage::predicted, Stage::confirmed});
  CHECK(player.events[0].prediction() != 0);
  CHECK(player.events[1].prediction() == player.events[0].prediction());
  CHECK(player.events[1].tick() == player.events[0].tick());
  CHECK(player.events[1].as<Lit>().value().x == 3);
}

TEST_CASE("an event that another player got to first is cancelled") {
  Lan lan(sparks_game(), match_with());
  Lan::Guest& slow = join_predicting_events(lan, 200ms);
  Lan::Guest& quick = lan.join(lan.by_snapshots());
  lan.run(1s);
  slow->send(InputEvent::down(control("Space")));
  quick->send(InputEvent::down(control("Space")));
  lan.run(1s);

  REQUIRE(stages_of(slow.events) ==
          std::vector{Stage::predicted, Stage::confirmed, Stage::cancelled});
  CHECK(slow.events[0].as<Claimed>().value().seat == 0);
  CHECK(slow.events[1].as<Claimed>().value().seat == 1);
  CHECK(slow.events[1].prediction() == 0);
  CHECK(slow.events[2].prediction() == slow.events[0].prediction());
}

TEST_CASE("an actor keeps its picture when a spawn that was not foreseen takes its id") {
  Lan lan(sparks_game(), match_with());
  Lan::Guest& slow = join_predicting_events(lan, 200ms);
  Lan::Guest& quick = lan.join(lan.by_snapshots());
  lan.run(1s);
  slow->send_command("Light x=20");
  quick->send_command("Light x=-20");

  std::map<Fixed, std::set<std::uint32_t>> ids;
  std::map<Fixed, std::set<std::uint32_t>> identities;
  lan.run(1s, [&] {
    for (const Pose& pose : slow->scene()) {
      if (pose.transform.position.y == 1) {
        ids[pose.transform.position.x].insert(pose.actor.value);
        identities[pose.transform.position.x].insert(pose.identity);
      }
    }
  });
  REQUIRE(identities.size() == 2);  // Neither is ever drawn on its way to the other's place.
  CHECK(ids[20].size() == 2);
  CHECK(identities[20].size() == 1);
  CHECK(identities[-20].size() == 1);
  CHECK(identities[20] != identities[-20]);
}

TEST_CASE("a wrong guess about another player fades, and is no jump") {
  Lan lan(sparks_game(), match_with());
  Lan::Guest& watcher = join_predicting_events(lan, 200ms);
  Lan::Guest& walker = lan.join(lan.by_snapshots());
  lan.run(1s);
  const ActorId pawn = walker.pawn();
  walker->send(InputEvent::down(control("KeyW")));

  double drawn_step = 0;
  double state_step = 0;
  Vec3 drawn = watcher.pose_of(pawn).transform.position;
  Vec3 state = drawn;
  lan.run(2s, [&] {
    const Vec3 now_drawn = watcher.pose_of(pawn).transform.position;
    const Vec3 now_state = watcher->predicted_world()->position(pawn);
    drawn_step = std::max(drawn_step, metres(now_drawn - std::exchange(drawn, now_drawn)));
    state_step = std::max(state_step, metres(now_state - std::exchange(state, now_state)));
  });
  CHECK(state_step > 0.5);
  CHECK(drawn_step < 0.07);
  CHECK(metres(drawn - state) < 0.07);
}

TEST_CASE("a client alone, whose frames come in time, never rolls back") {
  Lan lan(karts::make_game(), match_with());
  Lan::Guest& driver = lan.join(lan.by_rollback(200ms));
  lan.run(2s);
  const std::uint64_t before = driver->stats().rollbacks;
  for (int turn = 0; turn < 20; ++turn) {
    driver->send((turn % 2 == 0 ? InputEvent::down : InputEvent::up)(control("KeyW")));
    lan.run(130ms);
  }
  CHECK(driver->stats().rollbacks == before);
}

TEST_CASE("a client runs no further ahead than its limit, and no less evenly") {
  Lan lan(sparks_game(), match_with());
  ClientOptions options = lan.by_rollback(400ms);
  Lan::Guest& unlimited = lan.join(options);
  options.rollback.max_ahead = 100ms;
  Lan::Guest& limited = lan.join(options);
  options.rollback = {.enabled = true, .input_delay = 700ms};
  Lan::Guest& patient = lan.join(options);
  lan.run(6s);
  CHECK(ticks_ahead(unlimited) > 20);

  std::array ticks{limited->predicted().tick(), patient->predicted().tick()};
  const std::uint64_t rollbacks = patient->stats().rollbacks;
  unlimited->send(InputEvent::down(control("KeyW")));
  lan.run(2s, [&] {
    REQUIRE(ticks_ahead(limited) <= 6);
    const auto last =
        std::exchange(ticks, {limited->predicted().tick(), patient->predicted().tick()});
    REQUIRE(ticks[0] - last[0] <= 2);
    REQUIRE(ticks[1] - last[1] <= 1);
  });
  CHECK(patient->stats().rollbacks == rollbacks);

  unlimited.pipe->cut = true;
  lan.run(2s);
  CHECK(ticks_ahead(unlimited) == 30);
}

}  // namespace
}  // namespace reprise::test
