#include "checks/random_input.hpp"
#include "reprise/games.hpp"
#include "support/catch.hpp"
#include "world/inspection.hpp"

namespace reprise::test {
namespace {

TEST_CASE("snapshots that are reused, among two matches and other futures, restore every bit") {
  const Game game = games::arena();
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const MatchSetup setup{.seed = seed,
                         .bots = 5,
                         .settings = {{"size", seed == 1 ? "64" : "16"},
                                      {"warmup", "0"},
                                      {"damage", "100"},
                                      {"rounds", "99"},
                                      {"time_limit", "1"}}};
  std::array matches{Simulation(game, setup), Simulation(game, setup)};
  struct Kept {
    Snapshot snapshot;
    StateImage image;
  };
  std::array<Kept, 4> kept;
  Random random(seed);
  RandomInput input(seed, 4);

  for (int round = 0; round < 400; ++round) {
    Simulation& match = matches[random.below(2)];
    Kept& slot = kept[random.below(kept.size())];
    if (slot.image.tables.empty() || random.below(2) == 0) {
      match.save(slot.snapshot);
      slot.image = match.image();
    } else {
      match.restore(slot.snapshot);
      REQUIRE(match.image() == slot.image);
      REQUIRE(match.hash() == hash_of(match.description(), slot.image));
    }

    // A match that has only ever been loaded has no cache that a restore could have spoilt.
    const std::uint64_t ticks = random.below(12);
    std::optional<Simulation> fresh;
    if (ticks != 0) {
      fresh.emplace(game, setup).load(match.image());
    }
    for (std::uint64_t tick = 0; tick < ticks; ++tick) {
      TickRecord record;
      input.next(match, record);
      match.step(record);
      fresh->step(record);
      inspection::validate_world(match);
      REQUIRE(match.hash() == fresh->hash());
    }
  }
  CHECK(matches[0].ticks() > 120);
}

}  // namespace
}  // namespace reprise::test
