// A match that shares its thread plays the ticks between two snapshots together.

#include <set>

#include "rig.hpp"

namespace reprise::test {
namespace {

/// The sizes of the steps in which the first match's tick moves on, over a second.
std::set<Tick> strides_of(Rig& rig) {
  std::set<Tick> strides;
  for (int turn = 0; turn < 200; ++turn) {
    const Tick before = rig.tick();
    rig.run_for(5ms);
    strides.insert(rig.tick() - before);
  }
  return strides;
}

}  // namespace

TEST_CASE("a match gathers its ticks only among others, and not just after a join") {
  Rig rig;
  const Probe ada = rig.join("Ada", "one");
  rig.run_for(1200ms);
  CHECK(strides_of(rig) == std::set<Tick>{0, 1});

  const Probe bob = rig.join("Bob", "two");
  rig.run_for(100ms);
  const Tick before = rig.tick();
  CHECK(strides_of(rig) == std::set<Tick>{0, 3});
  CHECK(rig.tick() - before == 60);
  CHECK(rig.metrics().overruns.value() == 0);
  CHECK(rig.metrics().tick_lateness.sum() == Instant::zero());

  const Probe cy = rig.join("Cy", "one");
  rig.run_for(40ms);
  const Tick joined = rig.tick();
  rig.run_for(17ms);
  CHECK(rig.tick() == joined + 1);
}

TEST_CASE("a join finds ticks held back, and that counts as no overrun") {
  Rig rig;
  const Probe ada = rig.join("Ada", "one");
  const Probe bob = rig.join("Bob", "two");
  rig.run_for(1500ms + GENERATE(5ms, 22ms, 39ms));
  const Probe cy = rig.join("Cy", "one");
  rig.run_for(200ms);
  CHECK(rig.metrics().overruns.value() == 0);
  CHECK(rig.metrics().tick_lateness.sum() == Instant::zero());
}

TEST_CASE("a few matches share a turn, and a new one among many takes that which was freed") {
  Rig rig;
  const auto turns = [&] {
    const auto& counts = rig.host->context().matches_by_turn;
    return std::vector<std::size_t>(counts.begin(), counts.end());
  };
  std::vector<Probe> players;
  players.reserve(100);
  for (int match = 0; match < 99; ++match) {
    players.push_back(rig.join("Ada", "m" + std::to_string(match)));
    REQUIRE((match != 31 || turns() == std::vector<std::size_t>{32, 0, 0}));
  }
  rig.order("m40", [](hosting::Match& match) { match.end(Farewell::match_over, "enough"); });
  rig.run_for(200ms);
  CHECK(turns() == std::vector<std::size_t>{33, 32, 33});
  players.push_back(rig.join("Ada", "new"));
  CHECK(turns() == std::vector<std::size_t>{33, 33, 33});
}

TEST_CASE("gathered ticks take each frame on its own tick, and are shown at the usual times") {
  const bool gathers = GENERATE(false, true);
  Rig rig;
  Probe ada = rig.join("Ada", "one");
  const Probe bob = rig.join("Bob", gathers ? "two" : "one");
  const Instant began = rig.now;
  rig.run_for(1500ms);
  for (Tick tick = 92; tick < 122; ++tick) {
    ada.frame({tick % 2 == 0 ? key_down() : key_up()}, tick);
    rig.run_for(Instant(1s) / 60);
    const auto played = static_cast<Tick>((rig.now - began + 1ms) * 60 / 1s);
    REQUIRE(ada.got<wire::Snapshot>().back().tick + 4 >= played);
  }
  rig.run_for(100ms);
  CHECK(rig.metrics().late_frames.value() == 0);
  CHECK(rig.metrics().missing_frames.value() <= 6);
  CHECK(ada.got<wire::Snapshot>().back().seats.at(0).applied == 30);
  rig.order("one", [](hosting::Match& match) { match.end(Farewell::match_over, "enough"); });
  rig.run_for(100ms);
  CHECK(ada.got<wire::Result>().at(0).result.standings.at(0).score == 15);
}

TEST_CASE("a client whose frames name no tick of their own has its match read on every tick") {
  Rig rig;
  Probe ada = rig.join("Ada", "one");
  const Probe bob = rig.join("Bob", "two");
  const Tick named = GENERATE(0U, 5U);
  ada.frame({key_down()}, named);
  ada.frame({key_up()}, named);
  rig.run_for(1200ms);
  CHECK(strides_of(rig) == std::set<Tick>{0, 1});
}

}  // namespace reprise::test
