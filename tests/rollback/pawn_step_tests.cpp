#include "karts.hpp"
#include "lan.hpp"
#include "reprise/games.hpp"

namespace reprise::test {

struct Fuel {
  Fixed left;
  Fixed burn;
};
REPRISE_COMPONENT(Fuel, left, burn)
REPRISE_REPLICATE_TO_OWNER(Fuel, left)

namespace {

/// From a key going down until the player's own pawn is drawn elsewhere.
Instant key_to_motion(Lan& lan, const ClientOptions& options) {
  Lan::Guest& player = lan.join(options);
  lan.run(4s);
  const Vec3 start = player.pose_of(player.pawn()).transform.position;
  const Instant pressed = lan.rig.now;
  player->send(InputEvent::down(control("KeyW")));
  while (player.pose_of(player.pawn()).transform.position == start && lan.rig.now < pressed + 1s) {
    lan.run(Lan::step);
  }
  return lan.rig.now - pressed;
}

TEST_CASE("at a 200 ms round trip, a key moves a kart or a paddle within a frame") {
  const bool is_kart = GENERATE(true, false);
  Lan lan(is_kart ? karts::make_game() : games::paddles(), match_with());
  SECTION("by its step") { CHECK(key_to_motion(lan, lan.by_snapshots(200ms)) <= 2 * Lan::step); }
  SECTION("by rollback") { CHECK(key_to_motion(lan, lan.by_rollback(200ms)) <= 2 * Lan::step); }
  SECTION("but not without the game's code") {
    ClientOptions options = lan.by_snapshots(200ms);
    options.games.clear();
    CHECK(key_to_motion(lan, options) > 200ms);
  }
  SECTION("or as much later as the input delay says") {
    ClientOptions options = lan.by_rollback(200ms);
    options.rollback.input_delay = 100ms;
    const Instant taken = key_to_motion(lan, options);
    CHECK((taken > 80ms && taken < 120ms));
  }
}

TEST_CASE("a kart's step is predicted to the bit, into walls too") {
  Lan lan(karts::make_game(), match_with({{"coins_to_win", "1000"}}));
  Lan::Guest& driver = lan.join(lan.by_snapshots(200ms));
  lan.run(2s);
  const ClientStats before = driver->stats();
  driver->send(InputEvent::down(control("KeyW")));
  Random random(1);
  bool bounced = false;
  for (int leg = 0; leg < 40; ++leg) {
    driver->send(InputEvent::axis(control("LeftStickX"), random.between(-0.2_fx, 0.2_fx)));
    lan.run(250ms,
            [&] { bounced |= driver->replica().value(driver.pawn(), "Drive", "speed") < 0; });
  }
  CHECK(bounced);
  CHECK(driver->stats().predictions - before.predictions > 180);
  CHECK(driver->stats().corrections == before.corrections);
  CHECK(driver->match().prediction_problem.empty());
}

TEST_CASE("both paddles of a shared seat are predicted, each by its own keys") {
  Lan lan(games::paddles(), match_with({{"shared", "true"}}));
  Lan::Guest& seat = lan.join(lan.by_snapshots(200ms));
  lan.run(2s);
  seat->send(InputEvent::down(control("KeyW")));
  seat->send(InputEvent::down(control("ArrowDown")));
  lan.run(50ms);
  const std::vector<PlayerView> players = seat->replica().players();
  CHECK(seat.pose_of(players.at(0).pawn).transform.position.z < -0.2_fx);
  CHECK(seat.pose_of(players.at(1).pawn).transform.position.z > 0.2_fx);
}

struct Secretive : GameMode {
  bool visible(const World& world, SeatId seat, EntityId entity,
               ComponentType /*type*/) const override {
    const ControllerId driver = world.controller_of(ActorId{entity});
    return !driver || world.get<Controller>(driver).seat == seat;
  }
};

TEST_CASE("a step is predicted beside hidden state, and one that needs it says so") {
  const bool peeks = GENERATE(false, true);
  Game game("secrets");
  game.bindings.move_and_look();
  game.mode<Secretive>().level("floor",
                               [](World& world) { world.spawn_box({0, -0.5_fx, 0}, {99, 1, 99}); });
  game.pawn_step<Walker>(
      [peeks](const World& world, ActorId /*self*/, const MoveIntent& intent, Transform& place) {
        place.position.x += intent.move.y / 10;
        if (peeks) {
          world.get<Possession>(world.pawn_of(world.player_at(0)));
        }
      });
  Lan lan(game, match_with());
  lan.join(lan.by_snapshots());
  lan.run(500ms);
  Lan::Guest& second = lan.join(lan.by_snapshots(100ms));
  lan.run(2s);
  second->send(InputEvent::down(control("KeyW")));
  lan.run(1s);
  CHECK(second->status() == ClientStatus::playing);
  CHECK(second.pose_of(second.pawn()).predicted == !peeks);
  CHECK(second.pose_of(second.pawn()).transform.position.x > 5);
  CHECK(second->stats().corrections == 0);
  CHECK(second->match().prediction_problem.starts_with("the step of its pawn threw") == peeks);
}

TEST_CASE("a step may own only what its driver is sent") {
  Game game("thirsty");
  const auto step = [](const World&, ActorId, const MoveIntent&, Transform&, Fuel&) {};
  CHECK_THROWS_WITH((game.pawn_step<Walker, Fuel>(step)), contains("Fuel.burn"));
}

TEST_CASE("a game can keep the raw movement axes") {
  const bool raw = GENERATE(true, false);
  Game game("axes");
  game.bindings.move_and_look().keep_raw_move(raw);
  Simulation match(game, {});
  match.step({{{SeatChange::Verb::join, 0, "Ada"}},
              {{0, InputEvent::down(control("KeyW"))}, {0, InputEvent::down(control("KeyD"))}}});
  const World& world = match.world();
  CHECK((world.get<MoveIntent>(world.pawn_of(world.player_at(0))).move == Vec2{1, 1}) == raw);
}

}  // namespace
}  // namespace reprise::test
