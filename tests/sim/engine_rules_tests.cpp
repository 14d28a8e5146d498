// Choosing the engine's rules, and what differs between their versions.

#include <map>

#include "reprise/games.hpp"
#include "stub_game.hpp"

namespace reprise::test {
namespace {

constexpr std::pair<Action, Button> standard_buttons[] = {
    {actions::jump, Button::jump},         {actions::crouch, Button::crouch},
    {actions::sprint, Button::sprint},     {actions::fire, Button::fire},
    {actions::alt_fire, Button::alt_fire}, {actions::aim, Button::aim},
    {actions::interact, Button::interact}, {actions::reload, Button::reload}};

/// One player of a game that has every standard button.
struct OnePlayer {
  explicit OnePlayer(std::uint32_t engine_rules = 0)
      : match(game(), {.engine_rules = engine_rules}), player(match.join(0)) {}

  static Game game() {
    Game game = scripted_game();
    for (const auto& [action, button] : standard_buttons) {
      game.bindings.digital(action);
    }
    return game;
  }
  const MoveIntent& intent() {
    return match.world().get<const MoveIntent>(match.world().pawn_of(player));
  }

  /// Each word is a tick's events: 'd' for down and 'u' for up. Gives a digit for each tick, of
  /// what the pawn saw. Every tick starts from a keyframe, so whatever is carried must be state.
  std::string pawn_sees(Action action, Button button, const Lines& ticks) {
    std::string seen;
    for (const std::string& events : ticks) {
      for (const char event : events) {
        match.send(0, InputEvent::set(action.id, event == 'd' ? 1 : 0));
      }
      match.simulation().load(match.simulation().image());
      match.step();
      seen += intent().has(button) ? '1' : '0';
    }
    return seen;
  }
  std::string pawn_sees(const Lines& ticks) {
    return pawn_sees(actions::fire, Button::fire, ticks);
  }

  TestMatch match;
  ControllerId player;
};

/// Each player's name and index.
std::map<std::string, std::uint32_t> indexes(World& world) {
  std::map<std::string, std::uint32_t> found;
  world.each<const PlayerState>([&](ControllerId, const PlayerState& player) {
    found[std::string(player.name.view())] = player.index;
  });
  return found;
}

struct NoBots : GameMode {
  void add_bots(World& /*world*/, int /*count*/) const override {}
};

struct OwnRoster {
  std::int32_t size = 0;
};
REPRISE_NAMED(OwnRoster, "engine:roster", size)

}  // namespace

TEST_CASE("a match takes the engine rules of its setup, or else its game's, or else the newest") {
  Game game = walking_game();
  CHECK(TestMatch(game).world().engine_rules() == engine_rules_version);
  CHECK(TestMatch(game, {.engine_rules = 1}).world().engine_rules() == 1);
  game.engine_rules = 1;
  CHECK(TestMatch(game).simulation().setup().engine_rules == 1);
  CHECK(TestMatch(game, {.engine_rules = 2}).simulation().setup().engine_rules == 2);
}

TEST_CASE("unknown engine rules are refused, with the versions that this build has") {
  Game game = walking_game();
  CHECK_THROWS_WITH(TestMatch(game, {.engine_rules = 9}),
                    "this match needs engine rules version 9, and this build has versions 1 to 2");
  game.engine_rules = 3;
  CHECK_THROWS_WITH(TestMatch(game), contains("engine rules version 3"));
}

TEST_CASE("a newer engine table is only in matches that can use it, and yields its name") {
  const auto has = [](const Game& game, std::uint32_t rules, std::string_view table) {
    return find_table(Simulation(game, {.engine_rules = rules}).description(), table) != nullptr;
  };
  CHECK(has(walking_game(), 2, "engine:presses"));
  CHECK(!has(walking_game(), 1, "engine:presses"));
  CHECK(!has(games::paddles(), 2, "engine:presses"));

  Game game = walking_game();
  game.instance_state<OwnRoster>();
  TestMatch match(game);
  match.world().state<OwnRoster>().size = 5;
  CHECK(match.world().get<PlayerState>(match.join(3)).index == 0);
  CHECK(read_field(match.simulation(), "engine:roster", {}, "size") == 5);
}

TEST_CASE("every press reaches the pawn, however closely it follows the last") {
  for (const auto& [action, button] : standard_buttons) {
    INFO(action.name);
    CHECK(OnePlayer().pawn_sees(action, button, {"d", "", "ud", "", "", "u"}) == "110110");
  }
  CHECK(OnePlayer().pawn_sees({"du", "du", "", ""}) == "1010");
  CHECK(OnePlayer().pawn_sees({"du", "d", "", "", "u"}) == "10110");
  CHECK(OnePlayer().pawn_sees({"dududu", "", "", "", "", ""}) == "101010");
  CHECK(OnePlayer().pawn_sees({"d", "udu", "", ""}) == "1010");
  CHECK(OnePlayer().pawn_sees({"d", "u", "d", "u", "du", ""}) == "101010");
  CHECK(OnePlayer(1).pawn_sees({"d", "", "ud", "", "", "u"}) == "111110");
}

TEST_CASE("presses wait only so long, and not through a spell of no input") {
  Lines flood(30);
  for (int tap = 0; tap < 100; ++tap) {
    flood[0] += "du";
  }
  CHECK(std::ranges::count(OnePlayer().pawn_sees(flood), '1') == 8);

  OnePlayer one;
  CHECK(one.pawn_sees({"dududu"}) == "1");
  one.match.world().get<Controller>(one.player).accepts_input = false;
  CHECK(one.pawn_sees({""}) == "0");
  one.match.world().get<Controller>(one.player).accepts_input = true;
  CHECK(one.pawn_sees({"", "", ""}) == "000");
}

TEST_CASE("jump that is let go and pressed again within one tick jumps again") {
  const auto height = [](std::uint32_t rules) {
    OnePlayer one(rules);
    one.match.down(0, "Space").step(75).up(0, "Space").down(0, "Space").step(20);
    return one.match.world().position(one.match.world().pawn_of(one.player)).y;
  };
  CHECK(height(2) > 0.5_fx);
  CHECK(height(1) == 0);
}

TEST_CASE("the press that respawns does not shoot, once the controller swallows it") {
  const auto play = [](std::uint32_t rules, const Lines& ticks) {
    OnePlayer one(rules);
    on_player_tick = [](World& world, ControllerId self, Input& input) {
      if (!world.pawn_of(self) && input.pressed(actions::fire)) {
        input.swallow(actions::fire);
        world.restart(self);
      }
    };
    one.match.world().destroy(one.match.world().pawn_of(one.player));
    return one.pawn_sees(ticks);
  };
  CHECK(play(2, {"d", "", "", "u", "d", ""}) == "000011");
  CHECK(play(2, {"d", "ud", "", "u"}) == "0110");
  CHECK(play(2, {"du", "", "du"}) == "001");
  CHECK(play(2, {"dudu", "", "", ""}) == "0000");
  CHECK(play(1, {"d", "", "u"}) == "110");
}

TEST_CASE("a swallowed action that is let go while input is locked is free again") {
  OnePlayer one;
  on_player_tick = [](World& world, ControllerId self, Input& input) {
    if (input.pressed(actions::fire)) {
      input.swallow(actions::fire);
      world.get<Controller>(self).accepts_input = false;
    }
  };
  CHECK(one.pawn_sees({"d", "u", "d"}) == "000");
  one.match.world().get<Controller>(one.player).accepts_input = true;
  CHECK(one.pawn_sees({""}) == "1");
}

TEST_CASE("a swallowed action is at rest for its controller alone, and its release arms no edge") {
  static constexpr Action forwards{"move-up"};
  OnePlayer one;
  const ControllerId other = one.match.world().add_player(0);
  on_player_tick = [&](World& world, ControllerId self, Input& input) {
    if (self == one.player && world.tick() == 1) {
      input.swallow(forwards);
    }
    if (input.active(forwards) || input.axes("move").y != 0 || input.pressed(forwards)) {
      note("holds", self);
    }
    if (input.released(forwards)) {
      note("releases", self);
    }
  };
  read_journal();
  for (int tick = 0; tick < 2; ++tick) {
    one.match.down(0, "KeyW").step();
    CHECK(one.intent().move == Vec2{});
    CHECK(read_journal() == Lines{line("holds", other)});
  }
  one.match.up(0, "KeyW").step();
  CHECK(read_journal() == Lines{line("releases", other)});
  one.match.down(0, "KeyW").step();
  CHECK(one.intent().move == Vec2{0, 1});
}

TEST_CASE("in arena a player keeps index, name, colour and total from round to round") {
  MatchSetup setup = with({{"rounds", "3"}, {"time_limit", "0.25"}, {"warmup", "0"}}, 3);
  const auto play = [&] {
    TestMatch match(games::arena(), setup);
    World& world = match.world();
    match.join(5, "Ada");
    match.join(1, "Leaver");
    match.join(2, "Bob");
    match.send({SeatChange::Verb::leave, 1, ""}).step();
    std::int32_t score = 0;
    world.each<PlayerState>([&](ControllerId, PlayerState& player) { player.score = ++score; });
    const auto players = [&] {
      std::map<std::string, std::tuple<std::uint32_t, std::uint32_t, std::int32_t>> found;
      world.each<const PlayerState>([&](ControllerId id, const PlayerState& player) {
        found[std::string(player.name.view())] = {
            player.index, world.get<Appearance>(world.pawn_of(id)).colour, player.score};
      });
      return found;
    };
    const auto first = players();
    REQUIRE(match.step(36).events<WorldOpened>().size() == 2);
    return players() == first;
  };
  CHECK(play());
  setup.engine_rules = 1;
  CHECK(!play());
}

TEST_CASE("an index waits for a player who sits a level out, but not for a seat that has left") {
  using Indexes = std::map<std::string, std::uint32_t>;
  Game game = walking_game();
  game.mode<NoBots>();
  TestMatch match(game);
  World& world = match.world();
  world.add_bot("Boss");
  world.add_bot();
  match.join(0, "Ada");
  world.add_player(0);
  world.open_next_level();
  match.step().simulation().load(match.simulation().image());
  match.join(1, "Bob");
  world.add_bot();
  world.add_bot("Boss");
  CHECK(indexes(world) == Indexes{{"Boss", 0}, {"Bot 2", 1}, {"Ada", 2}, {"Bob", 4}});

  match.send({SeatChange::Verb::leave, 0, ""}).step();
  match.join(6, "Cy");
  match.join(7, "Di");
  CHECK(indexes(world) == Indexes{{"Boss", 0}, {"Bot 2", 1}, {"Cy", 2}, {"Di", 3}, {"Bob", 4}});
}

TEST_CASE("bots that never come back do not use up a match's room") {
  Game game = walking_game();
  game.actor_limit = [](const World& /*world*/) { return 1; };
  TestMatch match(game, with({{"seats", "1"}}));
  for (int level = 0; level < 50; ++level) {
    const ControllerId guest = match.world().add_bot("Guest " + std::to_string(level));
    CHECK(match.world().get<PlayerState>(guest).index < 2);
    CHECK(match.world().players().size() == 1);
    match.world().open_next_level();
    match.step();
  }
}

TEST_CASE("overwriting a Controller or a PlayerState leaves the engine's fields as they were") {
  OnePlayer one;
  World& world = one.match.world();
  const ControllerId second = one.match.join(1);
  const ActorId pawn = world.pawn_of(second);
  world.set(second, Controller{.accepts_input = false});
  CHECK(!world.get<Controller>(second).accepts_input);
  world.set(second, Controller{});
  CHECK(world.set(second, PlayerState{.name = "Eve", .score = 7}).index == 1);
  one.match.down(1, "KeyW").step();
  CHECK((world.player_at(1) == second && world.pawn_of(second) == pawn));
  CHECK(world.get<MoveIntent>(pawn).move.y == 1);
  CHECK(world.get<PlayerState>(second).score == 7);

  world.get<PlayerState>(second) = {};
  one.match.step();
  CHECK(world.get<PlayerState>(second).index == 1);
  CHECK(world.set<PlayerState>(world.add_controller<ScriptedAi>()).index == 2);

  one.match.join(2, "Cy");
  one.match.send({SeatChange::Verb::forfeit, 2, ""}).step();
  const PlayerState& out = world.set(world.player_at(2), PlayerState{.score = 5});
  CHECK((out.forfeited && out.name.view() == "Cy"));
}

TEST_CASE("a seat or a pawn that is overwritten in place is a clear error, under all rules") {
  for (const std::uint32_t rules : {1U, 2U}) {
    OnePlayer seatless(rules);
    seatless.match.world().get<Controller>(seatless.player) = {};
    CHECK_THROWS_WITH(seatless.match.step(), contains("was overwritten with 65535"));

    OnePlayer astray(rules);
    astray.match.world().get<Controller>(astray.player).pawn = ActorId{{999}};
    CHECK_THROWS_WITH(astray.match.world().unpossess(astray.player), contains("World::possess"));
  }
  OnePlayer unlinked;
  unlinked.match.world().get<Controller>(unlinked.player).pawn = {};
  CHECK_THROWS_WITH(unlinked.match.step(), contains("World::possess"));
}

}  // namespace reprise::test
