// The caches that a game declares: when they are built, and what makes them stale.

#include "stub_game.hpp"

namespace reprise::test {
namespace {

struct Crate {
  std::int32_t weight = 0;
};
REPRISE_COMPONENT(Crate, weight)

struct Toll {
  std::int32_t rate = 0;
};
REPRISE_COMPONENT(Toll, rate)

using Weights = std::vector<std::int32_t>;
struct Freight {
  std::int32_t total = 0;
};

Weights weigh_crates(const World& world) {
  note("weighed");
  Weights weights;
  world.each<Crate>([&](ActorId /*id*/, const Crate& crate) { weights.push_back(crate.weight); });
  return weights;
}

Freight add_up_freight(const World& world) {
  Freight freight;
  for (const std::int32_t weight : world.cache<Weights>()) {
    freight.total += weight;
  }
  return freight;
}

Game crate_game() {
  journal.clear();
  Game game("crates");
  game.bindings.move_and_look();
  game.components<Crate>().mode_state<Toll>();
  game.level("yard", [](World& world) { world.spawn({}, Crate{3}); });
  game.level("dock", [](World& world) { world.spawn({}, Crate{8}); });
  return game;
}

/// The first actor of the first level.
constexpr ActorId first_crate{{1}};

}  // namespace

TEST_CASE("a cache is built when it is first read, and then kept") {
  TestMatch match(crate_game().cache<Weights, Crate>("weights", weigh_crates));
  const World& world = match.step().world();
  CHECK(read_journal().empty());
  CHECK(world.cache<Weights>() == Weights{3});

  match.world().destroy(match.world().spawn());
  match.world().state<Toll>().rate = 2;
  match.step(5);
  CHECK(world.cache<Weights>() == Weights{3});
  CHECK(read_journal() == Lines{"weighed"});
}

TEST_CASE("a cache follows each kind of change to the state that it names") {
  TestMatch match(crate_game().cache<Weights, Crate>("weights", weigh_crates));
  World& world = match.world();
  CHECK(world.cache<Weights>() == Weights{3});
  world.get<Crate>(first_crate).weight = 4;
  CHECK(world.cache<Weights>() == Weights{4});
  world.spawn({}, Crate{5});
  CHECK(world.cache<Weights>() == Weights{4, 5});
  world.destroy(first_crate);
  CHECK(world.cache<Weights>() == Weights{5});
}

TEST_CASE(
    "a cache that was built between taking a reference and writing to it ends with the tick") {
  Game game = crate_game().cache<Weights, Crate>("weights", weigh_crates);
  game.system([](World& world) {
    auto& crate = world.get<Crate>(first_crate);
    const std::int32_t weight = world.cache<Weights>().front();
    crate.weight = weight * 2;
  });
  TestMatch match(game);
  CHECK(match.step().world().cache<Weights>() == Weights{6});
}

TEST_CASE("a cache that names no state is stale when the game says so, as are those built on it") {
  Game game = crate_game();
  game.cache<Freight>("freight", add_up_freight).cache<Weights>("weights", weigh_crates);
  TestMatch match(game);
  World& world = match.world();
  CHECK(world.cache<Freight>().total == 3);
  world.spawn({}, Crate{5});
  CHECK(world.cache<Freight>().total == 3);
  world.invalidate<Weights>();
  if (GENERATE(false, true)) {
    CHECK(world.cache<Weights>() == Weights{3, 5});
  }
  CHECK(world.cache<Freight>().total == 8);
}

TEST_CASE("a restore, a keyframe and a new level each drop a cache") {
  TestMatch match(crate_game().cache<Weights>("weights", weigh_crates));
  Simulation& simulation = match.simulation();
  Snapshot snapshot;
  simulation.save(snapshot);
  const StateImage image = simulation.image();
  match.world().spawn({}, Crate{5});
  CHECK(simulation.world().cache<Weights>() == Weights{3, 5});

  SECTION("restore") {
    simulation.restore(snapshot);
    CHECK(simulation.world().cache<Weights>() == Weights{3});
  }
  SECTION("keyframe") {
    simulation.load(image);
    CHECK(simulation.world().cache<Weights>() == Weights{3});
  }
  SECTION("level") {
    match.world().open_level("dock");
    CHECK(match.step().world().cache<Weights>() == Weights{8});
  }
}

TEST_CASE("a cache belongs to one match, and is in neither its hash nor its description") {
  const Game game = crate_game().cache<Weights, Crate>("weights", weigh_crates);
  TestMatch cached(game);
  TestMatch other(game);
  TestMatch plain(crate_game());
  other.world().spawn({}, Crate{5});
  CHECK(other.world().cache<Weights>() == Weights{3, 5});
  CHECK(cached.world().cache<Weights>() == Weights{3});
  CHECK(cached.step().simulation().hash() == plain.step().simulation().hash());
  CHECK(cached.simulation().description() == plain.simulation().description());
}

TEST_CASE("a cache that is built in place is given its last value, unless that was dropped") {
  TestMatch match(crate_game().cache<Weights>(
      "weights", [](const World& /*world*/, Weights& weights) { weights.push_back(1); }));
  CHECK(match.world().cache<Weights>().size() == 1);
  match.world().invalidate<Weights>();
  CHECK(match.world().cache<Weights>().size() == 2);
  inspection::drop_caches(match.simulation());
  CHECK(match.world().cache<Weights>().size() == 1);
}

TEST_CASE("a cache whose build failed is built again by the next reader") {
  TestMatch match(crate_game().cache<Freight>("freight", [](const World& world) {
    return Freight{world.get<Crate>(ActorId{{2}}).weight};
  }));
  CHECK_THROWS_WITH(match.world().cache<Freight>(), contains("which is gone"));
  match.world().spawn({}, Crate{5});
  CHECK(match.world().cache<Freight>().total == 5);
}

TEST_CASE("a mistake in declaring or reading a cache is named") {
  CHECK_THROWS_WITH(TestMatch(crate_game()).world().cache<Weights>(), contains("Game::cache"));
  CHECK_THROWS_WITH(TestMatch(crate_game().cache<Weights, Gadget>("weights", weigh_crates)),
                    contains("the cache 'weights' is built from 'Gadget', which is not declared"));
  CHECK_THROWS_WITH(
      crate_game().cache<Weights>("a", weigh_crates).cache<Weights>("b", weigh_crates),
      contains("the caches 'a' and 'b' are of one type"));

  Game circular = crate_game().cache<Freight>("freight", add_up_freight);
  circular.cache<Weights>("weights",
                          [](const World& world) { return Weights{world.cache<Freight>().total}; });
  CHECK_THROWS_WITH(TestMatch(circular).world().cache<Freight>(),
                    contains("the cache 'freight' is read while it is being built"));
}

}  // namespace reprise::test
