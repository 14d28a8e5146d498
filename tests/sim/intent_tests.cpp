#include "stub_game.hpp"

namespace reprise::test {
namespace {

struct OnFoot {
  TestMatch match{scripted_game()};
  World& world = match.world();
  ControllerId player = match.join(0);
  ActorId pawn = world.pawn_of(player);

  const MoveIntent& intent() const { return world.get<const MoveIntent>(pawn); }
  ControlRotation aim() const { return world.get<const Steer>(player).aim; }
};

struct Backwards : IntentSource {
  void update(const World& /*world*/, ControllerId /*self*/, Input& input,
              Steer& steer) const override {
    note("source runs");
    steer.intent.move.y = -input.value(actions::jump);
  }
};

struct Contrarian : Scribe {
  static constexpr std::string_view name = "Contrarian";
  Backwards backwards;
  const IntentSource* source() const override { return &backwards; }
};

}  // namespace

TEST_CASE_METHOD(OnFoot, "yaw wraps and pitch stops at 80 degrees") {
  match.send(0, InputEvent::aim(135_deg, 0_deg)).send(0, InputEvent::look(90_deg, 89_deg)).step();
  CHECK(aim() == ControlRotation{-135_deg, 80_deg});
  on_player_tick = [](World& played, ControllerId self, Input&) {
    played.get<Steer>(self).aim.pitch = -90_deg;
  };
  match.step();
  CHECK(aim().pitch == -80_deg);
}

TEST_CASE_METHOD(OnFoot, "controllers have no position, and actor queries skip them") {
  world.set(player, Tags{{"team"}});
  world.set(pawn, Tags{{"team"}});
  CHECK_FALSE(world.has<Transform>(player));
  CHECK(world.by_tag("team") == Found<ActorId>{pawn});
  CHECK(world.actors<ScriptedPlayer>().empty());
  CHECK_THROWS_WITH(world.set<Transform>(player), contains("a controller cannot have"));
}

TEST_CASE_METHOD(OnFoot, "a controller may write its pawn, and only the intent is overwritten") {
  on_player_tick = [&](World&, ControllerId, Input&) {
    world.get<CharacterTuning>(pawn).walk_speed = 9;
    world.get<MoveIntent>(pawn).move = {1, 0};
  };
  match.step();
  CHECK(world.get<CharacterTuning>(pawn).walk_speed == 9);
  CHECK(intent().move == Vec2{});
}

TEST_CASE_METHOD(OnFoot,
                 "a tap inside one tick reaches the pawn, and leaves the edge to the controller") {
  bool pressed = false;
  on_player_tick = [&](World&, ControllerId, Input& input) {
    pressed = input.pressed(actions::fire);
  };
  match.tap(0, "Enter").tap(0, "KeyW").step();
  CHECK(pressed);
  CHECK(intent().has(Button::fire));
  CHECK(intent().move == Vec2{0, 1});
  match.step();
  CHECK(intent().buttons == 0);
}

TEST_CASE("an intent has 16 buttons, and its direction ignores pitch") {
  MoveIntent intent{{0, 1}, 90_deg, 60_deg};
  intent.set(Button::game7);
  intent.set(Button::jump);
  CHECK(intent.buttons == 0x8001);
  CHECK(intent.world_direction() == Vec3{-1, 0, 0});
}

TEST_CASE("a controller's own source runs before its tick") {
  Game game = walking_game();
  game.add_class<Contrarian>();
  TestMatch match(game);
  const ControllerId contrarian = match.substitute<Contrarian>(match.join(0), 0);
  read_journal();
  match.down(0, "Space").down(0, "KeyD").step();
  CHECK(read_journal() == Lines{"source runs", line("controller ticks", contrarian)});
  CHECK(match.world().get<MoveIntent>(match.world().pawn_of(contrarian)).move == Vec2{0, -1});
}

TEST_CASE_METHOD(OnFoot, "a full look turns 143 degrees a second") {
  match.send(0, InputEvent::axis(control("RightStickX"), 1)).step(60);
  CHECK(near(aim().yaw.degrees(), -143, 0.2_fx));
  match.send(0, InputEvent::release()).send(0, InputEvent::set(Name("look-up"), 0.5_fx)).step(30);
  CHECK(near(aim().pitch.degrees(), 35.75_fx, 0.2_fx));
}

TEST_CASE("the stock source names the table and the action that it lacks") {
  Game game("bare");
  CHECK_THROWS_WITH(TestMatch(game), contains("'bare' lacks the two-axis action 'move'"));
  for (const char* name : {"move-up", "move-down", "move-left", "move-right"}) {
    game.bindings.analog(Action(name));
  }
  CHECK_THROWS_WITH(TestMatch(game), contains("'look'"));
}

TEST_CASE_METHOD(OnFoot, "up reads as negative, W walks forward, and a diagonal is no faster") {
  Vec2 axes;
  on_player_tick = [&](World&, ControllerId, Input& input) { axes = input.axes("move"); };
  match.down(0, "KeyW").step(30);
  CHECK(axes == Vec2{0, -1});
  CHECK(world.get<Character>(pawn).velocity == Vec3{0, 0, -4});
  match.down(0, "KeyD").step(30);
  CHECK(near(length(world.get<Character>(pawn).velocity), 4, 0.001_fx));
  CHECK(world.get<Character>(pawn).velocity.x > 2);
}

TEST_CASE_METHOD(OnFoot,
                 "input that is not accepted reads as at rest, and acts again with no new edge") {
  bool held = false;
  int presses = 0;
  on_player_tick = [&](World&, ControllerId, Input& input) {
    held = input.held(actions::fire);
    presses += input.pressed(actions::fire) ? 1 : 0;
  };
  match.down(0, "KeyW").send(0, InputEvent::aim(30_deg, 0_deg)).step();
  world.get<Controller>(player).accepts_input = false;
  match.down(0, "Enter").send(0, InputEvent::look(45_deg, 0_deg)).step(2);
  CHECK(intent() == MoveIntent{{}, 30_deg, 0_deg});
  CHECK(world.get<Transform>(pawn).yaw == 30_deg);
  CHECK(world.pawn_of(player) == pawn);
  CHECK_FALSE(held);

  world.get<Controller>(player).accepts_input = true;
  match.step();
  CHECK((held && intent().has(Button::fire) && intent().move.y == 1));
  CHECK(presses == 0);
}

TEST_CASE_METHOD(OnFoot, "an actor that nobody possesses is handed no intent") {
  const ActorId drifter = world.spawn<Walker>({{10, 0, 0}});
  world.get<MoveIntent>(drifter).move = {0, 1};
  const ActorId box = world.spawn_box({20, 0, 0}, {1, 1, 1});
  match.step(60);
  CHECK(world.position(drifter).z < -3);
  CHECK_FALSE(world.has<MoveIntent>(box));
}

TEST_CASE("equal intent gives equal motion, from keys or from a test's own controller") {
  const auto walk = [](bool by_keys) {
    OnFoot scene;
    if (by_keys) {
      scene.match.down(0, "KeyW").down(0, "Space").send(0, InputEvent::aim(40_deg, 0_deg));
    } else {
      on_ai_tick = [](World&, ControllerId, Steer& steer, Random&) {
        steer = {{40_deg, 0_deg}, {{0, 1}}};
        steer.intent.set(Button::jump);
      };
      scene.match.substitute<ScriptedAi>(scene.player);
    }
    scene.match.step(50);
    return scene.world.position(scene.pawn);
  };
  CHECK(walk(true) == walk(false));
  CHECK(length(walk(true)) > 2);
}

}  // namespace reprise::test
