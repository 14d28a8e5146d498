// Players, seats, phases and settings.

#include "stub_game.hpp"

namespace reprise::test {
namespace {

using Verb = SeatChange::Verb;

struct EagerMode : GameMode {
  using Ai = ScriptedAi;

  void begin_play(World& world) const override {
    world.add_player(0);
    world.add_bot("Deep Thought");
  }
  Transform spawn_point(World& world, ControllerId player) const override {
    return {{10 * world.get<PlayerState>(player).index, 0, 5}, 90_deg};
  }
  bool wants_stand_in(const World& /*world*/, ControllerId /*player*/) const override {
    return true;
  }
};

struct BodilessMode : GameMode {
  using Pawn = void;
};

Game eager_game() {
  Game game = scripted_game();
  game.mode<EagerMode>();
  return game;
}

}  // namespace

TEST_CASE("players and bots get a state, a controller and a pawn, in begin_play and on a join") {
  TestMatch match(eager_game());
  World& world = match.world();
  match.join(0, "Ada");
  match.join(1, "Bob");
  CHECK(match.simulation().result().standings ==
        std::vector<Standing>{{0, 0, "Ada"}, {1, std::nullopt, "Deep Thought"}, {2, 1, "Bob"}});
  for (const ControllerId player : world.players()) {
    const ActorId pawn = world.pawn_of(player);
    CHECK(world.is<Walker>(pawn));
    CHECK(world.position(pawn) == Vec3{10 * world.get<PlayerState>(player).index, 0, 5});
    CHECK(world.get<Transform>(pawn).yaw == 90_deg);
  }
  CHECK(world.is<ScriptedAi>(world.players()[1]));
}

TEST_CASE("a mode may give its players no pawn") {
  Game game = walking_game();
  game.mode<BodilessMode>();
  TestMatch match(game);
  const ControllerId player = match.join(0);
  CHECK((match.world().alive(player) && !match.world().pawn_of(player)));
}

TEST_CASE("a player who leaves loses controller and pawn, and the lowest index is taken again") {
  TestMatch match(journal_game());
  World& world = match.world();
  match.join(0);
  const ControllerId leaver = match.join(1);
  match.join(2);
  const ActorId pawn = world.pawn_of(leaver);
  match.down(1, "KeyW").step();
  read_journal();
  match.send({Verb::leave, 1, {}});
  const ControllerId next = match.join(1);
  CHECK((!world.alive(leaver) && !world.alive(pawn)));
  CHECK(Lines(journal.end() - 2, journal.end()) ==
        Lines{line("actor ends", pawn), line("controller ends", leaver)});
  CHECK(world.get<PlayerState>(next).index == 1);
  CHECK(world.get<Steer>(next).intent.move == Vec2{});
  CHECK(world.get<PlayerState>(match.join(7)).index == 3);
}

TEST_CASE("a wrong join is refused, and input for an empty seat does nothing") {
  TestMatch match(walking_game());
  TestMatch quiet(walking_game());
  match.down(5, "KeyW").send({Verb::leave, 5, {}}).send({Verb::forfeit, 900, {}}).step();
  CHECK(match.simulation().hash() == quiet.step().simulation().hash());
  match.join(0);
  CHECK_THROWS_WITH(match.join(0), "seat 0 is already taken");
  CHECK_THROWS_WITH(match.join(8), contains("'seats' is 8"));
  CHECK_THROWS_WITH(match.join(1, "a\nb"), contains("control characters"));
}

TEST_CASE("an AI decides from the world, with a random stream of its own") {
  const auto draws_of_first_bot = [](std::uint32_t bots) {
    TestMatch match(scripted_game(), with({}, bots));
    const ActorId flag = match.world().spawn({{0, 0, -9}}, Tags{{"flag"}});
    std::vector<std::uint64_t> draws;
    on_ai_tick = [&](World& world, ControllerId self, Steer& steer, Random& random) {
      const std::uint64_t bits = random.bits();
      world.random().bits();
      if (self == world.players()[0]) {
        draws.push_back(bits);
      }
      const Vec3 way =
          world.position(world.by_tag("flag")[0]) - world.position(world.pawn_of(self));
      steer = {{yaw_of(way), {}}, {{0, 1}}};
    };
    match.step(120);
    World& world = match.world();
    CHECK(distance(world.position(world.pawn_of(world.players()[0])), world.position(flag)) < 2);
    return draws;
  };
  CHECK(draws_of_first_bot(1) == draws_of_first_bot(3));
}

TEST_CASE("a change of phase is an event, and a finished match has a result") {
  TestMatch match(journal_game());
  World& world = match.world();
  const ControllerId ada = match.join(0, "Ada");
  const ControllerId bob = match.join(1, "Bob");
  CHECK(world.phase() == Phase::waiting);
  world.set_phase(Phase::playing);
  world.set_phase(Phase::playing);
  CHECK(event_names(match.step()) == Lines{"match:phase"});
  CHECK_FALSE(world.leader());
  CHECK_FALSE(match.simulation().result().finished);

  world.get<PlayerState>(ada).score = 3;
  CHECK(world.leader() == ada);
  world.finish(bob);
  CHECK(match.step().events<PhaseChanged>().at(0).phase == Phase::over);
  CHECK(match.simulation().over());
  CHECK(match.simulation().result() ==
        MatchResult{true, {{1, 1, "Bob", 0, true}, {0, 0, "Ada", 3}}});
}

TEST_CASE("a restart replaces a living pawn with no pawn_died, at once or from a timer") {
  Game game = journal_game();
  game.on<Ping>([](World& world, Ping) { world.restart(world.players()[0]); });
  TestMatch match(game);
  World& world = match.world();
  const ControllerId player = match.join(0);
  const ActorId first = world.pawn_of(player);
  const ActorId second = world.restart(player);
  CHECK(world.pawn_of(player) == second);
  world.after(Ticks{1}, Ping{});
  match.step(2);
  CHECK((!world.alive(first) && !world.alive(second) && world.alive(world.pawn_of(player))));
  CHECK(std::ranges::none_of(journal,
                             [](const auto& entry) { return entry.starts_with("pawn died"); }));
}

TEST_CASE("a player who forfeits loses the pawn for good and stays in the result") {
  TestMatch match(walking_game());
  const ControllerId quitter = match.join(0, "Ada");
  match.join(1, "Bob");
  match.world().get<PlayerState>(quitter).score = 9;
  match.send({Verb::forfeit, 0, "hung"}).step();
  CHECK_FALSE(match.world().restart(quitter));
  CHECK(match.simulation().result().standings.back() == Standing{0, 0, "Ada", 9, false, true});
}

TEST_CASE("the mode's AI stands in for a player who is away, until the seat is taken back") {
  TestMatch match(eager_game());
  const ControllerId player = match.join(0);
  on_ai_tick = [](World&, ControllerId, Steer& steer, Random&) { steer.intent.move = {1, 0}; };
  const auto move = [&] { return match.world().get<Steer>(player).intent.move; };
  match.send({Verb::stand_in, 0, {}}).step();
  CHECK(move() == Vec2{1, 0});
  match.send({Verb::take_back, 0, {}}).step();
  CHECK(move() == Vec2{});
}

TEST_CASE("settings are read as people type them, and a wrong one says what would do") {
  static constexpr Setting<Fixed> top_speed{"top_speed", 4, 1, 10, ""};
  static constexpr Setting<bool> rain{"rain", false, ""};
  Game game = walking_game();
  game.settings(top_speed, rain);
  TestMatch match(game, with({{"Top-Speed", "9"}, {"top_speed", " 2.50 "}, {"RAIN", "Yes"}}));
  CHECK((match.world().setting(top_speed) == 2.5_fx && match.world().setting(rain)));
  CHECK(match.simulation().setup().settings ==
        std::vector<SettingValue>{{"seats", "8"}, {"top_speed", "2.5"}, {"rain", "true"}});
  CHECK_THROWS_WITH(TestMatch(game, with({{"topspeed", "2"}})),
                    contains("did you mean 'top_speed'"));
  CHECK_THROWS_WITH(TestMatch(game, with({{"top_speed", "11"}})),
                    contains("a number from 1 to 10"));
  CHECK_THROWS_WITH(TestMatch(game, with({{"seats", "2.5"}})), contains("a whole number from 1"));
}

TEST_CASE("a game picks its tick rate, and motion is alike at each") {
  Game game = walking_game();
  game.tick_rate = GENERATE(20, 60, 144);
  TestMatch match(game);
  const ActorId pawn = match.world().pawn_of(match.join(0));
  match.step().down(0, "KeyW").step(2 * game.tick_rate);
  CHECK(near(match.world().position(pawn).z, -7.85_fx, 0.06_fx));
}

}  // namespace reprise::test
