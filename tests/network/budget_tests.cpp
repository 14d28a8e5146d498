// What a client holds when more changes than fits its byte budget.

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

#include "checks/determinism.hpp"
#include "playback/player.hpp"
#include "replica/snapshot_decoder.hpp"
#include "replication/replicator.hpp"
#include "reprise/testing.hpp"
#include "support/catch.hpp"

namespace reprise::test {

struct Marcher {
  Tick moved = 0;  ///< by which a client's copy shows its age
  std::int32_t priority = 1;
  bool hidden = false;
};
REPRISE_COMPONENT(Marcher, moved, priority, hidden)
REPRISE_REPLICATE(Marcher, moved)

struct Halt {
  bool called = false;
};
REPRISE_COMPONENT(Halt, called)

struct Banner {
  std::array<std::int64_t, 200> threads{};
};
REPRISE_COMPONENT(Banner, threads)
REPRISE_REPLICATE(Banner, threads)

namespace {

constexpr int ticks_per_march_snapshot = 3;
constexpr std::size_t army_size = 400;

struct MarchingUnit : Actor {
  static constexpr std::string_view name = "MarchingUnit";
};

struct MarchMode : GameMode {
  bool visible(const World& world, SeatId /*seat*/, EntityId entity,
               ComponentType /*component*/) const override {
    const auto* marcher = world.find<Marcher>(entity);
    return marcher == nullptr || !marcher->hidden;
  }
};

Game march_game(bool ranked) {
  Game game("march");
  game.bindings.move_and_look();
  game.components<Marcher, Banner>().mode_state<Halt>().add_class<MarchingUnit>().mode<MarchMode>();
  game.system([](World& world) {
    if (world.state<Halt>().called) {
      return;
    }
    world.each<Marcher>([&](ActorId unit, Marcher& marcher) {
      marcher.moved = world.tick();
      world.move(unit, world.position(unit) + Vec3{0.03_fx, 0, 0.01_fx});
    });
    world.each<Banner>([](ActorId /*unit*/, Banner& banner) {
      for (std::int64_t& thread : banner.threads) {
        thread += std::int64_t{1} << 40;
      }
    });
  });
  if (ranked) {
    game.snapshot_priority = [](const World& world, SeatId /*seat*/, EntityId entity) {
      const auto* marcher = world.find<Marcher>(entity);
      return marcher != nullptr ? marcher->priority : 1;
    };
  }
  return game;
}

/// An army on the move, and one player who watches it. Every snapshot that arrives is checked
/// against what must always be true.
class March {
 public:
  /// A lossy link loses one in ten each way, and acknowledges three to five snapshots late.
  explicit March(bool lossy, bool ranked = true)
      : match(march_game(ranked)), feed({0}, lossy), lossy_(lossy) {
    player_ = match.join(0);
    match.down(0, "KeyW");
    for (int unit = 0; unit < static_cast<int>(army_size); ++unit) {
      const Transform place{{3 * (unit % 20), 0, 3 * (unit / 20)}};
      units.push_back(match.world().spawn<MarchingUnit>(place, Marcher{}));
    }
  }

  void run(int snapshots) {
    for (const int end = count_ + snapshots; count_ < end; ++count_) {
      match.step(ticks_per_march_snapshot);
      const Delta delta = replicator_.encode(feed);
      bytes += delta.payload.size();
      if (!loses()) {
        REQUIRE(decoder_.decode(delta.tick, delta.baseline, delta.payload));
        inspect();
        if (!loses()) {
          acknowledgements_.emplace(count_ + random_.integer(3, 5), delta.tick);
        }
      }
      for (auto [due, last] = acknowledgements_.equal_range(count_); due != last; ++due) {
        feed.acknowledge(due->second);
      }
      replicator_.forget_before(feed.oldest_needed());
    }
  }
  /// Until the client holds every unit. Gives the number of snapshots.
  int settle() {
    while (held() < units.size() && count_ < 400) {
      run(1);
    }
    REQUIRE(held() == units.size());
    worst_ages_.clear();
    return count_;
  }

  std::size_t held() const { return shown_.size(); }
  /// In snapshots.
  Tick worst_age(std::span<const ActorId> some) {
    Tick worst = 0;
    for (const ActorId unit : some) {
      worst = std::max(worst, worst_ages_[unit.value]);
    }
    return worst;
  }
  int refreshes(ActorId unit) { return refreshes_[unit.value]; }
  const Replica& replica() const { return decoder_.newest(); }

  TestMatch match;
  Feed feed;
  std::vector<ActorId> units;
  std::size_t bytes = 0;
  bool cut = false;

 private:
  bool loses() { return cut || (lossy_ && random_.chance(0.1_fx)); }

  void inspect() {
    const World& world = match.world();
    REQUIRE((replica().player(0)->transform->position == world.position(world.pawn_of(player_))));
    for (const ActorId unit : units) {
      const std::optional<Marcher> copy = replica().find<Marcher>(unit);
      const auto before = shown_.find(unit.value);
      if (!world.alive(unit) || world.get<Marcher>(unit).hidden) {
        REQUIRE_FALSE((copy || replica().find<Entity>(unit) || replica().find<Transform>(unit)));
        shown_.erase(unit.value);
        continue;
      }
      if (before != shown_.end() && (!copy || copy->moved < before->second)) {
        FAIL("unit " << unit.value << " vanished or went back on snapshot " << count_);
      }
      if (copy) {
        refreshes_[unit.value] += before != shown_.end() && copy->moved != before->second ? 1 : 0;
        shown_[unit.value] = copy->moved;
        const Tick age = (replica().tick() - copy->moved) / ticks_per_march_snapshot;
        worst_ages_[unit.value] = std::max(worst_ages_[unit.value], age);
      }
    }
  }

  bool lossy_;
  ControllerId player_;
  Replicator replicator_{match.simulation()};
  SnapshotDecoder decoder_{Replica(match.simulation().description())};
  Random random_{5};
  std::multimap<int, Tick> acknowledgements_;
  int count_ = 0;
  std::map<std::uint32_t, Tick> shown_;
  std::map<std::uint32_t, Tick> worst_ages_;
  std::map<std::uint32_t, int> refreshes_;
};

Verdict check_ten_ticks(const Game& game, Bytes& replay) {
  Simulation simulation(game, {.bots = 1});
  ReplayWriter writer(simulation, [&](ByteView bytes) { ByteWriter(replay).bytes(bytes); });
  const InputFeed feed = [](const Simulation& match, TickRecord& /*record*/) {
    return match.ticks() < 10;
  };
  return check_each_tick_twice(simulation, feed, writer);
}

}  // namespace

TEST_CASE("With 400 moving units a client holds them all, within its budget") {
  const bool lossy = GENERATE(false, true);
  const bool ranked = GENERATE(false, true);
  March march(lossy, ranked);
  const int joined = march.settle();
  march.run(100);
  const Tick worst = march.worst_age(march.units);
  CAPTURE(lossy, ranked, joined, worst, march.bytes);
  CHECK(march.held() == army_size);
  CHECK(march.feed.stale_rows() > 0);
  CHECK(worst <= (lossy ? 100 : 25));
  const ByteBudget budget;
  CHECK(march.bytes <=
        budget.burst + (static_cast<std::size_t>(joined + 103) * budget.per_snapshot));
}

TEST_CASE("A unit of twice the priority is refreshed about twice as often") {
  March march(false);
  for (std::size_t at = 0; at < army_size; ++at) {
    march.match.world().get<Marcher>(march.units[at]).priority = at % 2 == 0 ? 10 : 20;
  }
  march.settle();
  march.run(100);
  const double ratio = 1.0 * march.refreshes(march.units[1]) / march.refreshes(march.units[0]);
  CHECK(ratio > 1.6);
  CHECK(ratio < 2.4);
}

TEST_CASE("A few units of the highest priority are never stale") {
  const bool lossy = GENERATE(false, true);
  March march(lossy);
  const std::span<const ActorId> favoured = std::span(march.units).last(10);
  for (const ActorId unit : favoured) {
    march.match.world().get<Marcher>(unit).priority = 100;
  }
  march.settle();
  march.run(60);
  CAPTURE(lossy, march.worst_age(march.units));
  CHECK(march.worst_age(favoured) == 0);
}

TEST_CASE("The lowest priority has its turn, though the highest alone would fill the budget") {
  const bool lossy = GENERATE(false, true);
  March march(lossy);
  march.settle();
  // Both are out of range, and count as 100 and 1.
  for (std::size_t at = 0; at < army_size; ++at) {
    march.match.world().get<Marcher>(march.units[at]).priority = at < 100 ? 1'000'000 : -5;
  }
  march.run(30);
  const ActorId last = march.units.back();
  const int before = march.refreshes(last);
  for (int waited = 0; waited < 1000 && march.refreshes(last) == before; ++waited) {
    march.run(1);
  }
  CAPTURE(lossy, march.worst_age(march.units));
  CHECK(march.refreshes(last) > before);
}

TEST_CASE("An entity larger than the budget has its turn, and holds up no other") {
  const bool lossy = GENERATE(false, true);
  March march(lossy);
  march.match.world().set<Banner>(march.units.front());
  march.settle();
  const int before = march.refreshes(march.units.front());
  march.run(100);
  CHECK(march.refreshes(march.units.front()) > before + 1);
  CHECK(march.worst_age(march.units) < 60);
}

TEST_CASE("A stale unit that is hidden or destroyed is removed by the next snapshot") {
  const bool lossy = GENERATE(false, true);
  March march(lossy);
  march.settle();
  World& world = march.match.world();
  for (std::size_t at = 0; at < 100; at += 2) {
    world.get<Marcher>(march.units[at]).hidden = true;
    world.destroy(march.units[at + 1]);
  }
  march.run(5);
  CHECK(march.held() == army_size - 100);

  for (std::size_t at = 0; at < 100; at += 2) {
    world.get<Marcher>(march.units[at]).hidden = false;
  }
  march.run(40);
  CHECK(march.held() == army_size - 50);
}

TEST_CASE("No unit vanishes after an outage that outlasts the history") {
  March march(true);
  march.settle();
  march.cut = true;
  march.run(50);
  march.cut = false;
  march.run(30);
  CHECK(march.held() == army_size);
}

TEST_CASE("A client that stops acknowledging is not sent all the state for ever") {
  March march(true);
  march.settle();
  march.cut = true;
  march.run(140);
  march.bytes = 0;
  march.run(20);
  CHECK(march.bytes < std::size_t{20} * 1500);
}

TEST_CASE("Once the units rest, no row is stale") {
  const bool lossy = GENERATE(false, true);
  March march(lossy);
  march.settle();
  march.run(5);
  march.match.world().state<Halt>().called = true;
  march.run(50);
  CHECK(march.feed.stale_rows() == 0);
  for (const ActorId unit : march.units) {
    REQUIRE(
        (march.replica().find<Transform>(unit)->position == march.match.world().position(unit)));
  }
}

TEST_CASE("Ten times the scenery is ranked about ten times as often while it streams in") {
  const auto questions_for = [](int count) {
    std::size_t questions = 0;
    Game game = march_game(false);
    game.actor_limit = [](const World& /*world*/) { return 4000; };
    game.mode<GameMode>().snapshot_priority = [&](const World& /*world*/, SeatId /*seat*/,
                                                  EntityId /*entity*/) {
      ++questions;
      return 1;
    };
    TestMatch match(game);
    for (int unit = 0; unit < count; ++unit) {
      match.world().spawn<MarchingUnit>(Transform{{unit % 50, 0, unit / 50}});
    }
    Replicator replicator(match.simulation());
    Feed feed({}, false, {100, 100});
    SnapshotDecoder decoder{Replica(match.simulation().description())};
    do {
      match.step();
      const Delta delta = replicator.encode(feed);
      REQUIRE(decoder.decode(delta.tick, delta.baseline, delta.payload));
    } while (feed.stale_rows() != 0);
    int held = 0;
    decoder.newest().each<Transform>([&](EntityId /*id*/, const Transform& /*at*/) { ++held; });
    REQUIRE(held >= count);
    return questions;
  };
  CHECK(questions_for(3000) < 20 * questions_for(300));
}

TEST_CASE("An entity that is gone is forgotten, though its client never acknowledges") {
  Backlog::Entry entry;
  entry.note_sent(PortraitPointer(new Portrait()), 1);
  entry.note_sent(nullptr, 2);
  entry.move_baseline(0, 1 + snapshot_history);
  CHECK(entry.since.size() == 2);
  entry.move_baseline(0, 2 + snapshot_history);
  CHECK(entry.since.empty());
}

TEST_CASE("Ranking alters no hash") {
  March ranked(false, true);
  March unranked(false, false);
  ranked.run(20);
  unranked.run(20);
  CHECK(ranked.match.simulation().hash() == unranked.match.simulation().hash());
}

TEST_CASE("A check finds a ranking that throws, and its replay shows it again") {
  Game game = march_game(false);
  game.snapshot_priority = [](const World& world, SeatId /*seat*/, EntityId /*entity*/) {
    return world.tick() < 5 ? 1 : throw std::runtime_error("no rank");
  };
  Bytes replay;
  const Verdict verdict = check_ten_ticks(game, replay);
  CHECK(verdict.status == ReplayStatus::crashed);

  ReplayPlayer player(Source::memory(replay), {&game, 1});
  while (player.step()) {
  }
  CHECK_THROWS_WITH(player.require_faithful(), contains("no rank"));
}

TEST_CASE("A check finds a ranking that changes how the match plays") {
  Game game = march_game(false);
  bool asked = false;
  game.snapshot_priority = [&](const World& /*world*/, SeatId /*seat*/, EntityId /*entity*/) {
    asked = true;
    return 1;
  };
  game.system([&](World& world) { world.state<Halt>().called = asked; });
  Bytes replay;
  CHECK(check_ten_ticks(game, replay).status == ReplayStatus::diverged);
}

}  // namespace reprise::test
