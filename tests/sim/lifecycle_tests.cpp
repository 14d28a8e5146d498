// The order of a tick, and of actors, timers, events and levels.

#include "stub_game.hpp"

namespace reprise::test {
namespace {

struct Tides {
  std::int32_t count = 0;
};
REPRISE_COMPONENT(Tides, count)

struct Career {
  std::int32_t count = 0;
};
REPRISE_COMPONENT(Career, count)

Game two_level_game() {
  Game game = journal_game();
  game.mode_state<Tides>().instance_state<Career>();
  for (const char* name : {"first", "second", "third"}) {
    game.level(name, [](World& world) {
      world.spawn<Prop>();
      world.spawn<Prop>();
      note("level built");
    });
  }
  return game;
}

/// The ticks on which a ping was heard.
std::vector<Tick> ping_ticks(TestMatch& match, int ticks) {
  std::vector<Tick> heard;
  for (int i = 0; i < ticks; ++i) {
    const Tick tick = match.world().tick();
    heard.insert(heard.end(), match.step().events<Ping>().size(), tick);
  }
  return heard;
}

}  // namespace

TEST_CASE("a tick runs its steps in the documented order") {
  Game game = journal_game();
  game.level("only", [](World&) {})
      .system([](World&) { note("first system"); })
      .system([](World& world) {
        note("second system");
        if (world.tick() == 1) {
          world.move(ActorId{{6}}, {});
          world.destroy(ActorId{{2}});
          world.open_level("only");
        }
      })
      .on<OverlapBegan>([](World&, OverlapBegan) { note("overlap"); });
  TestMatch match(game, with({}, 1));
  match.join(0);
  match.world().spawn({}, Collider{Shape::sphere(1)});
  match.world().spawn({{9, 0, 0}}, Collider::trigger(Shape::sphere(1), channel::all));

  match.send({SeatChange::Verb::command, no_seat, "hello"}).send({SeatChange::Verb::join, 1, "Bo"});
  read_journal();
  match.step();
  CHECK(read_journal() == Lines{"command hello",
                                "controller begins 7",
                                "actor begins 8",
                                "possessed 8 by 7",
                                "ai ticks 1",
                                "controller ticks 3",
                                "controller ticks 7",
                                "actor ticks 2",
                                "actor ticks 4",
                                "first system",
                                "second system",
                                "unpossessed 2 by 1",
                                "overlap",
                                "mode ticks",
                                "actor ends 2",
                                "pawn died 2 of 1",
                                "controller closes 7",
                                "controller closes 3",
                                "controller closes 1",
                                "actor closes 8",
                                "actor closes 4",
                                "mode ends",
                                "mode begins",
                                "controller begins 9",
                                "actor begins 10",
                                "possessed 10 by 9",
                                "controller begins 11",
                                "actor begins 12",
                                "possessed 12 by 11",
                                "controller begins 13",
                                "actor begins 14",
                                "possessed 14 by 13"});
}

TEST_CASE("timers fire after the systems and before collisions are reported") {
  Game game = journal_game();
  game.system([](World&) { note("system"); }).on<OverlapBegan>([](World&, OverlapBegan) {
    note("overlap");
  });
  TestMatch match(game);
  match.world().after(Ticks{1}, Ping{1});
  match.step();
  match.world().spawn({}, Collider{Shape::sphere(1)});
  match.world().spawn({}, Collider::trigger(Shape::sphere(1), channel::all));
  read_journal();
  match.step();
  CHECK(read_journal() == Lines{"system", "ping 1", "overlap", "mode ticks"});
}

TEST_CASE("movement runs first among the systems, or where the game lists it") {
  const bool listed = GENERATE(false, true);
  Game game = walking_game();
  Fixed seen;
  game.system([&](World& world) {
    world.each<const Character>(
        [&](ActorId pawn, const Character&) { seen = world.position(pawn).z; });
  });
  if (listed) {
    game.system(move_characters);
  }
  TestMatch match(game);
  const ActorId pawn = match.world().pawn_of(match.join(0));
  match.down(0, "KeyW").step();
  CHECK(near(match.world().position(pawn).z, -0.002_fx, 0.0005_fx));
  CHECK((seen == 0) == listed);
}

TEST_CASE("timers count ticks, fire by due tick and then by creation, and can be cancelled") {
  TestMatch match(journal_game());
  World& world = match.world();
  world.after(Ticks{2}, Ping{2});
  world.after(Ticks{1}, Ping{1});
  world.cancel(world.after(Ticks{2}, Ping{9}));
  world.after(Ticks{2}, Ping{3});
  match.step(3);
  std::erase(journal, "mode ticks");
  CHECK(read_journal() == Lines{"mode begins", "ping 1", "ping 2", "ping 3"});

  const TimerId repeating = world.every(100ms, Ping{});
  CHECK(ping_ticks(match, 20) == std::vector<Tick>{9, 15, 21});
  world.cancel(repeating);
  world.cancel(repeating);
  CHECK(ping_ticks(match, 20).empty());
  CHECK((world.ticks_in(3s) == 180 && world.ticks_in(0.1_fx) == 6 && world.ticks_in(1ms) == 1));
}

TEST_CASE("a timer set from a timer waits for the next tick, and one may cancel a later one") {
  Game game = journal_game();
  TimerId doomed;
  game.on<Ping>([&](World& world, Ping ping) {
    world.cancel(doomed);
    if (ping.number > 0) {
      world.after(Ticks{0}, Ping{ping.number - 1});
    }
  });
  TestMatch match(game);
  match.world().after(Ticks{1}, Ping{2});
  doomed = match.world().after(Ticks{1}, Ping{0});
  CHECK(ping_ticks(match, 9) == std::vector<Tick>{1, 2, 3});
}

TEST_CASE(
    "an actor is found at once but first ticks on the next tick, and ends play newest first") {
  Game game = journal_game();
  game.system([](World& world) {
    if (world.tick() == 0) {
      world.spawn<Prop>({}, Gadget{}, Collider{Shape::sphere(1)});
      world.spawn<Prop>();
      CHECK(world.actors<Prop>().size() == 2);
      CHECK(world.overlap({}, Shape::sphere(1)).size() == 1);
    } else {
      for (const ActorId actor : world.actors<Prop>()) {
        world.destroy(actor);
      }
      CHECK(world.actors<Prop>().empty());
      CHECK(world.overlap({}, Shape::sphere(1)).empty());
    }
  });
  TestMatch match(game);
  match.step(2);
  CHECK(read_journal() == Lines{"mode begins", "gadget begins 1", "actor begins 1",
                                "actor begins 2", "mode ticks", "actor ticks 1", "actor ticks 2",
                                "mode ticks", "actor ends 2", "gadget ends 1", "actor ends 1"});
  CHECK(event_names(match) == Lines{"actor:destroyed", "actor:destroyed"});
}

TEST_CASE("levels open and close in the documented order, and the last request wins") {
  TestMatch match(two_level_game(), with({}, 1));
  World& world = match.world();
  CHECK(read_journal() == Lines{"level built", "actor begins 1", "actor begins 2", "mode begins",
                                "controller begins 3", "actor begins 4", "possessed 4 by 3"});
  match.join(2, "Ada");
  CHECK(event_names(match) == Lines{"world:opened", "actor:spawned", "actor:spawned",
                                    "actor:spawned", "possession:changed", "actor:spawned",
                                    "possession:changed"});
  world.open_level("second");
  world.open_level("third");
  read_journal();
  match.step();
  std::erase_if(journal,
                [](const std::string& entry) { return entry.find("ticks") != entry.npos; });
  CHECK(read_journal() == Lines{"controller closes 5", "controller closes 3", "actor closes 6",
                                "actor closes 4", "actor closes 2", "actor closes 1", "mode ends",
                                "level built", "actor begins 7", "actor begins 8", "mode begins",
                                "controller begins 9", "actor begins 10", "possessed 10 by 9",
                                "controller begins 11", "actor begins 12", "possessed 12 by 11"});
  CHECK(event_names(match) == Lines{"world:closed", "world:opened", "actor:spawned",
                                    "actor:spawned", "actor:spawned", "possession:changed",
                                    "actor:spawned", "possession:changed"});
  CHECK(world.level() == "third");
  CHECK_THROWS_WITH(world.open_level("secnd"), contains("did you mean 'second'"));
}

TEST_CASE("only the game instance and the seats carry over to the next level") {
  TestMatch match(two_level_game());
  World& world = match.world();
  world.get<PlayerState>(match.join(3, "Ada")).score = 5;
  world.state<Tides>().count = 1;
  world.state<Career>().count = 1;
  world.every(Ticks{2}, Ping{});
  world.open_next_level();
  CHECK(ping_ticks(match, 6).empty());
  CHECK(world.level() == "second");
  CHECK((world.state<Tides>().count == 0 && world.state<Career>().count == 1));
  CHECK(match.simulation().result().standings == std::vector<Standing>{{0, 3, "Ada", 0}});
}

TEST_CASE(
    "hooks run at once, and events reach handlers and observers in order when the step ends") {
  Game game = journal_game();
  game.system([](World& world) {
        world.emit(Ping{1});
        world.spawn<Prop>();
        world.emit(Ping{2});
        note("system returns");
      })
      .on<ActorSpawned>([](World& world, ActorSpawned) { world.emit(Ping{3}); });
  TestMatch match(game);
  match.step();
  CHECK(read_journal() == Lines{"mode begins", "actor begins 1", "system returns", "ping 1",
                                "ping 2", "ping 3", "mode ticks"});
  CHECK(event_names(match) == Lines{"world:opened", "Ping", "actor:spawned", "Ping", "Ping"});
}

TEST_CASE("a reference to a component stays valid across spawns and a destroy, until the flush") {
  TestMatch match(journal_game());
  World& world = match.world();
  const ActorId elder = world.spawn({}, Gadget{1});
  const ActorId actor = world.spawn({}, Gadget{2});
  const Gadget* gadget = &world.get<Gadget>(actor);
  world.destroy(elder);
  for (int i = 0; i < 1000; ++i) {
    world.spawn({}, Gadget{3});
  }
  CHECK(gadget == &world.get<Gadget>(actor));
  CHECK(gadget->charge == 2);
}

TEST_CASE("a game's mistakes are errors that say what to do") {
  Game game = journal_game();
  SECTION("a handler that emits what it hears") {
    game.on<ActorSpawned>([](World& world, ActorSpawned event) { world.emit(event); });
    TestMatch match(game);
    match.world().spawn();
    CHECK_THROWS_WITH(match.step(), contains("does a handler emit what it hears?"));
  }
  SECTION("what is not declared") {
    TestMatch match(game);
    CHECK_THROWS_WITH(match.world().state<Tides>(), contains("list it with Game::components"));
    CHECK_THROWS_WITH(match.world().emit(Tides{}), contains("list it with Game::mode"));
    CHECK_THROWS_WITH(match.world().after(1s, Tides{}), contains("list 'Tides' with Game::mode"));
    CHECK_THROWS_WITH(match.world().random(RandomStream("loot")), contains("Game::random_stream"));
    CHECK_THROWS_WITH(match.world().get<Gadget>(match.world().spawn()), "Actor 1 has no 'Gadget'");
  }
  SECTION("too many actors") {
    game.actor_limit = [](const World&) { return 1; };
    game.system([](World& world) { world.spawn(); });
    CHECK_THROWS_WITH(TestMatch(game).step(100), contains("raise Game::actor_limit"));
  }
}

}  // namespace reprise::test
