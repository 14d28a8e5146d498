// What `check` makes of a game's own caches, kept honestly and not.

#include "checks/determinism.hpp"
#include "recordings.hpp"
#include "reprise/reprise.hpp"

namespace reprise::test {
namespace {

struct Sluice {
  std::int32_t height = 0;
};
REPRISE_COMPONENT(Sluice, height)

struct Basin {
  std::int32_t water = 0;
};
REPRISE_COMPONENT(Basin, water)

struct SluiceFlow {
  std::vector<std::int32_t> rates;
};
struct SluiceChart {};
struct SluiceCounter {
  mutable std::int32_t reads = 0;
};

constexpr Tick sluice_opens = 1503;

SluiceFlow measure_flow(const World& world) { return {{world.state<Sluice>().height}}; }

std::int32_t flow_rate(const World& world) { return world.cache<SluiceFlow>().rates.front(); }

/// Seldom, so that a cache must live through many ticks to be found stale.
void fill_basin(World& world) {
  if (world.tick() % 10 == 0) {
    const std::int32_t rate = flow_rate(world);
    world.state<Basin>().water += rate;
  }
}

struct FloodMode : GameMode {
  bool visible(const World& world, SeatId /*seat*/, EntityId entity,
               ComponentType /*component*/) const override {
    return !entity || flow_rate(world) == 0;
  }
};

/// It has an honest cache, which must never get the blame, and leaves `SluiceFlow` to the test.
Game sluice_game() {
  Game game("sluice");
  game.bindings.move_and_look();
  game.mode_state<Sluice>().mode_state<Basin>();
  game.level("weir", [](World& world) { world.spawn(); });
  game.cache<SluiceChart>("chart", [](const World& /*world*/) { return SluiceChart{}; });
  game.system([](World& world) {
    world.cache<SluiceChart>();
    if (world.tick() == sluice_opens) {
      world.state<Sluice>().height = 2;
    }
  });
  return game;
}

Verdict check_sluice(const Game& game) {
  Simulation simulation(game, {});
  ReplayWriter writer(simulation, [](ByteView) {});
  const InputFeed feed = [](const Simulation& match, TickRecord& /*record*/) {
    return match.ticks() < sluice_opens + 20;
  };
  return check_each_tick_twice(simulation, feed, writer);
}

}  // namespace

TEST_CASE("check passes a cache that names its state, or is invalidated by hand") {
  Game game = sluice_game().mode<FloodMode>();
  if (GENERATE(false, true)) {
    game.cache<SluiceFlow, Sluice>("flow", measure_flow);
  } else {
    game.cache<SluiceFlow>("flow", measure_flow).system([](World& world) {
      if (world.tick() == sluice_opens) {
        world.invalidate<SluiceFlow>();
      }
    });
  }
  const Verdict verdict = check_sluice(game.system(fill_basin));
  CHECK(verdict.status == ReplayStatus::ok);
  CHECK(verdict.ticks == sluice_opens + 20);
}

TEST_CASE("check names a cache that the game forgot to invalidate, at its first stale read") {
  const Verdict verdict =
      check_sluice(sluice_game().cache<SluiceFlow>("flow", measure_flow).system(fill_basin));
  CHECK(verdict.status == ReplayStatus::diverged);
  CHECK(verdict.tick == 1510U);
  CHECK_THAT(verdict.message, contains("the likely cause is the cache 'flow':"));
  REQUIRE(verdict.difference.total == 1);
  CHECK(verdict.difference.fields.front().field == "water");
}

TEST_CASE("check names a stale cache that only the mode's visible reads") {
  const Verdict verdict =
      check_sluice(sluice_game().mode<FloodMode>().cache<SluiceFlow>("flow", measure_flow));
  CHECK(verdict.status == ReplayStatus::diverged);
  CHECK(verdict.tick == sluice_opens);
  CHECK_THAT(verdict.message, contains("`visible` gives another answer"));
  CHECK_THAT(verdict.message, contains("the cache 'flow':"));
  CHECK(verdict.difference.fields.front().field == "(visible to spectators)");
}

TEST_CASE("check names a stale cache that makes the game throw") {
  Game game = sluice_game().cache<SluiceFlow>("flow", measure_flow);
  game.system([](World& world) {
    if (flow_rate(world) != world.state<const Sluice>().height) {
      fail("the flow is wrong");
    }
  });
  const Verdict verdict = check_sluice(game);
  CHECK(verdict.status == ReplayStatus::crashed);
  CHECK_THAT(verdict.message, contains("the flow is wrong; the likely cause is the cache 'flow':"));
}

TEST_CASE("check names a cache that holds state of its own") {
  Game game = sluice_game();
  if (GENERATE(false, true)) {
    game.cache<SluiceCounter>("counter", [](const World& /*world*/) { return SluiceCounter{}; });
    game.system(
        [](World& world) { world.state<Basin>().water = ++world.cache<SluiceCounter>().reads; });
  } else {
    game.cache<SluiceCounter, Basin>(
        "counter", [](const World& /*world*/, SluiceCounter& counter) { ++counter.reads; });
    game.system(
        [](World& world) { world.state<Basin>().water = world.cache<SluiceCounter>().reads; });
  }
  const Verdict verdict = check_sluice(game);
  CHECK(verdict.status == ReplayStatus::diverged);
  CHECK(verdict.tick == 1U);
  CHECK_THAT(verdict.message, contains("the cache 'counter':"));
}

TEST_CASE("check does not blame a cache for state that is hidden elsewhere") {
  const Verdict verdict = check_sluice(sluice_game().system(
      [ticks = 0](World& world) mutable { world.state<Basin>().water = ++ticks; }));
  CHECK(verdict.status == ReplayStatus::diverged);
  CHECK_THAT(verdict.message, !contains("cache"));
}

}  // namespace reprise::test
