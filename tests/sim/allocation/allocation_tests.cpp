#include "counting_new.hpp"
#include "reprise/games.hpp"
#include "reprise/simulation.hpp"
#include "support/catch.hpp"

namespace reprise {

using test::allocations;

TEST_CASE("a tick allocates nothing, through kills and respawns, nor do its hash and snapshot") {
  const Game game = games::arena();
  MatchSetup setup;
  setup.bots = 12;
  setup.settings = {{"warmup", "0"}, {"score_limit", "0"}};
  const std::size_t before_setup = allocations;
  Simulation match(game, setup);
  REQUIRE(allocations > before_setup);

  TickRecord record;
  for (SeatId seat = 0; seat < 4; ++seat) {
    record.changes.push_back({SeatChange::Verb::join, seat, "Player"});
    record.events.push_back({seat, InputEvent::down(control("KeyW"))});
    record.events.push_back({seat, InputEvent::down(control("Mouse0"))});
    record.events.push_back({seat, InputEvent::look(1_deg, 0_deg)});
    record.events.push_back({seat, InputEvent::rewind(6)});
  }
  match.step(record);
  record.changes.clear();
  Snapshot snapshot;
  const auto play = [&](int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      match.step(record);
      match.hash();
      match.events();
      match.save(snapshot);
    }
  };
  play(60);

  const std::size_t before = allocations;
  play(1500);
  const std::size_t during_play = allocations - before;
  CHECK(during_play == 0);
  CHECK(match.result().standings[0].score > 2);
}

}  // namespace reprise
