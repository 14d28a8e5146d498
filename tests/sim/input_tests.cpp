#include <map>

#include "input/seat_actions.hpp"
#include "input/stock_steering.hpp"
#include "stub_game.hpp"
#include "world/inspection.hpp"

namespace reprise::test {
namespace {

constexpr Action throttle{"throttle"};

/// A player whose controller takes every edge of `fire` on each tick.
struct Keyboard {
  Keyboard() : match(with_throttle()), player(match.join(0)) {
    on_player_tick = [this](World&, ControllerId, Input& input) {
      for (presses = 0; input.pressed(actions::fire);) {
        ++presses;
      }
      for (releases = 0; input.released(actions::fire);) {
        ++releases;
      }
      fire = input.value(actions::fire);
      analog = input.value(throttle);
    };
  }
  static Game with_throttle() {
    Game game = scripted_game();
    game.bindings.analog(throttle, {"LeftTrigger", "RightTrigger", "KeyT"})
        .digital(actions::fire, {"RightTrigger"});
    return game;
  }
  void send(const InputEvent& event) { match.send(0, event).step(); }

  TestMatch match;
  ControllerId player;
  int presses = 0;
  int releases = 0;
  Fixed fire;
  Fixed analog;
};

Lines action_names(std::string_view layout) {
  Bindings bindings;
  bindings.digital(Action("own")).touch_layout(layout);
  Lines names;
  for (const ActionInfo& action : bindings.actions()) {
    names.push_back(action.name);
  }
  return names;
}

}  // namespace

TEST_CASE_METHOD(Keyboard,
                 "controls map to actions many to many, and an unbound one does nothing") {
  send(InputEvent::axis(control("RightTrigger"), 0.5_fx));
  CHECK(fire == 1);
  CHECK(analog == 0.5_fx);
  send(InputEvent::release());
  match.down(0, "KeyQ").down(0, "Mouse4").down(0, "Gamepad9").step();
  CHECK(inspection::actions(match.simulation(), 0).active() == 0);
  CHECK_THROWS_WITH(control("KeyWW"), contains("did you mean 'KeyW'"));
  CHECK_THROWS_WITH(control("w"), contains("did you mean 'KeyW'"));
}

TEST_CASE_METHOD(Keyboard, "bindings and held keys outlive a level") {
  match.down(0, "Enter").world().open_level("floor");
  match.step(2);
  CHECK_FALSE(match.world().alive(player));
  CHECK(fire == 1);
  CHECK(presses == 0);
}

TEST_CASE_METHOD(Keyboard, "of an action's sources the largest magnitude wins") {
  send(InputEvent::axis(control("LeftTrigger"), 0.25_fx));
  CHECK(analog == 0.25_fx);
  send(InputEvent::set(throttle.id, -0.75_fx));
  CHECK(analog == -0.75_fx);
  send(InputEvent::down(control("KeyT")));
  CHECK(analog == 1);
  send(InputEvent::set(throttle.id, 3));
  CHECK(analog == 3);
}

TEST_CASE_METHOD(Keyboard, "an action set by name reads as if a key had raised it") {
  send(InputEvent::set(actions::fire.id, -0.1_fx));
  CHECK((fire == 1 && presses == 1));
  send(InputEvent::set(actions::fire.id, 0));
  CHECK((fire == 0 && releases == 1));
}

TEST_CASE_METHOD(Keyboard,
                 "an action stays held until its last key lifts, and the second arms no edge") {
  match.down(0, "Mouse0").step();
  CHECK(presses == 1);
  match.down(0, "Enter").step();
  CHECK(presses == 0);
  match.up(0, "Mouse0").step();
  CHECK((fire == 1 && releases == 0));
  match.up(0, "Enter").step();
  CHECK((fire == 0 && releases == 1));
}

TEST_CASE_METHOD(Keyboard, "a repeat holds its key and arms no edge") {
  send(InputEvent::repeat(control("Enter")));
  CHECK((fire == 1 && presses == 0));
}

TEST_CASE_METHOD(Keyboard,
                 "down and up within a tick is one press and one release, and two taps are two") {
  match.tap(0, "Enter").step();
  CHECK((presses == 1 && releases == 1 && fire == 0));
  match.tap(0, "Enter").tap(0, "Enter").step();
  CHECK((presses == 2 && releases == 2 && fire == 0));
}

TEST_CASE_METHOD(Keyboard, "an edge that nobody read never surfaces later") {
  const auto reading = std::exchange(on_player_tick, [](World&, ControllerId, Input&) {});
  match.down(0, "Enter").step();
  on_player_tick = reading;
  match.step();
  CHECK((fire == 1 && presses == 0));
}

TEST_CASE_METHOD(Keyboard, "a release lets go of everything once, and momentum continues") {
  match.down(0, "KeyW").down(0, "Enter").step(30);
  const ActorId pawn = match.world().pawn_of(player);
  send(InputEvent::release());
  CHECK((fire == 0 && releases == 1));
  CHECK(match.world().get<Character>(pawn).velocity.z < -3);
  send(InputEvent::release());
  CHECK(releases == 0);
}

TEST_CASE("each edge is seen once by each controller of its seat, and by no other") {
  TestMatch match(scripted_game());
  const ControllerId first = match.join(0);
  const ControllerId second = match.world().add_player(0);
  const ControllerId other = match.join(1);
  std::map<ControllerId, std::pair<int, int>> seen;
  on_player_tick = [&](World&, ControllerId self, Input& input) {
    for (int ask = 0; ask < 8; ++ask) {
      seen[self].first += input.pressed(actions::fire) ? 1 : 0;
      seen[self].second += input.released(actions::fire) ? 1 : 0;
    }
  };
  Random random(GENERATE(1U, 2U, 3U));
  std::pair<int, int> edges;
  unsigned held = 0;
  for (int tick = 0; tick < 500; ++tick) {
    for (std::uint32_t events = random.below(6); events > 0; --events) {
      const std::uint32_t key = random.below(2);
      const bool down = random.chance(0.4_fx);
      const unsigned before = std::exchange(held, down ? held | (1U << key) : held & ~(1U << key));
      edges.first += before == 0 && held != 0 ? 1 : 0;
      edges.second += before != 0 && held == 0 ? 1 : 0;
      const Control pressed = control(key == 0 ? "Enter" : "Mouse0");
      match.send(0, down ? InputEvent::down(pressed) : InputEvent::up(pressed));
    }
    match.step();
  }
  CHECK(edges.first > 50);
  CHECK(seen[first] == edges);
  CHECK(seen[second] == edges);
  CHECK(seen[other] == std::pair(0, 0));
}

TEST_CASE("a touch layout adds its vocabulary to the game's own") {
  CHECK(action_names("dual-vertical") ==
        Lines{"own", "p1-up", "p1-down", "p2-up", "p2-down", "confirm", "back", "pause", "mute"});
  CHECK(action_names("dpad-4") ==
        Lines{"own", "up", "down", "left", "right", "confirm", "back", "pause", "mute"});
  CHECK(action_names("dpad-4-two-buttons")[6] == "b");
  CHECK(action_names("dual-stick")[8] == "look-right");
  CHECK(action_names("dual-stick-two-buttons")[9] == "a");
  CHECK_THROWS_WITH(action_names("dual-stik"), contains("did you mean 'dual-stick'"));
}

TEST_CASE_METHOD(Keyboard,
                 "an action is found by handle or by name, and an unknown one is an error") {
  on_player_tick = [&](World&, ControllerId, Input& input) { fire = input.value(Action("fire")); };
  match.down(0, "Enter").step();
  CHECK(fire == 1);
  on_player_tick = [](World&, ControllerId, Input& input) { input.held(Action("fier")); };
  CHECK_THROWS_WITH(match.step(), contains("did you mean 'fire'"));
}

TEST_CASE("every 16-bit value of a stick keeps zero at zero and its signs symmetric") {
  const Game game = walking_game();
  const StockSteering steering(game.bindings, 60);
  const auto sideways = [&](int reading) {
    SeatActions seat(game.bindings);
    HeldControls controls;
    const Fixed value = stick_value(static_cast<std::int16_t>(reading));
    seat.apply(InputEvent::axis(Control{0}, value), controls, nullptr);
    Steer steer;
    steering.steer(Input(seat), steer.aim, steer.intent);
    return steer.intent.move.x;
  };
  int wrong = 0;
  for (int reading = 1; reading <= INT16_MAX; ++reading) {
    wrong += sideways(reading) > 0 && sideways(-reading) == -sideways(reading) ? 0 : 1;
  }
  CHECK(wrong == 0);
  CHECK(sideways(0) == 0);
  CHECK(sideways(INT16_MAX) == 1);
  CHECK(sideways(INT16_MIN) == -1);
}

TEST_CASE("a name may be in any script, but cannot break or reverse the line that shows it") {
  const auto with_character = [](std::initializer_list<unsigned char> bytes) {
    return name_problem("a" + std::string(bytes.begin(), bytes.end()));
  };
  CHECK(name_problem("Zoë 李 \u2027\u202F").empty());
  CHECK_THAT(with_character({0xC2, 0x85}), contains("control"));
  CHECK_THAT(with_character({0xE2, 0x80, 0xA8}), contains("control"));
  CHECK_THAT(with_character({0xE2, 0x80, 0xAE}), contains("control"));
  CHECK_THAT(with_character({0xE2, 0x81, 0xA6}), contains("control"));
  CHECK_THAT(with_character({0xE2, 0x80}), contains("valid UTF-8"));
  CHECK_THAT(with_character({0xC0, 0xAF}), contains("valid UTF-8"));
}

}  // namespace reprise::test
