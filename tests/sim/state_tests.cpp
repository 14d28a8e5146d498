// Hashes, snapshots, keyframes and caches.

#include <cstring>

#include "reprise/games.hpp"
#include "state/packed_rows.hpp"
#include "stub_game.hpp"
#include "world/inspection.hpp"

namespace reprise::test {
namespace {

struct Padded {
  std::uint8_t small = 0;
  std::int64_t large = 0;
  List<std::int16_t, 3> items;
  std::optional<Angle> heading;
};
REPRISE_COMPONENT(Padded, small, large, items, heading)

/// A crowded arena with people at random keys, who come and go.
struct BusyMatch {
  explicit BusyMatch(std::uint64_t seed = 1)
      : setup(with({{"warmup", "0.2"},
                    {"size", "14"},
                    {"damage", "50"},
                    {"rounds", "9"},
                    {"time_limit", "5"},
                    {"stand_ins", "true"}},
                   6, seed)) {
    constexpr std::string_view keys[] = {"KeyW", "KeyA", "Space", "Mouse0", "KeyE", "KeyV"};
    Random random(seed);
    std::array<bool, 4> taken{};
    for (TickRecord& record : records) {
      const auto seat = static_cast<SeatId>(random.below(taken.size()));
      const Control key = control(keys[random.below(std::size(keys))]);
      const Angle turn = random.angle();
      if (!taken[seat] || random.chance(0.005_fx)) {
        taken[seat] = !taken[seat];
        record.changes = {
            {taken[seat] ? SeatChange::Verb::join : SeatChange::Verb::leave, seat, "P"}};
      } else if (random.chance(0.02_fx)) {
        record.changes = {
            {seat == 0 ? SeatChange::Verb::stand_in : SeatChange::Verb::take_back, 0, {}}};
      }
      record.events = {{seat, random.chance(0.6_fx) ? InputEvent::down(key) : InputEvent::up(key)},
                       {seat, InputEvent::look(turn * 0.05_fx, {})},
                       {seat, InputEvent::set(actions::sprint.id, turn.steps() % 2)},
                       {seat, InputEvent::rewind(seat * 3)}};
    }
    Simulation match = start();
    for (const TickRecord& record : records) {
      match.step(record);
      hashes.push_back(match.hash());
      for (const EventView& event : match.events()) {
        events.push_back(match.description().events[event.type].name);
      }
    }
  }

  Simulation start() const { return {game, setup}; }
  /// Plays on from wherever the match is, and counts the ticks whose hash differs.
  int differences(Simulation& match, std::size_t ticks) const {
    int count = 0;
    for (; ticks > 0 && match.ticks() < records.size(); --ticks) {
      match.step(records[match.ticks()]);
      count += match.hash() == hashes[match.ticks() - 1] ? 0 : 1;
    }
    return count;
  }

  Game game = games::arena();
  MatchSetup setup;
  std::vector<TickRecord> records{420};
  std::vector<std::uint64_t> hashes;
  Lines events;
};

}  // namespace

TEST_CASE_METHOD(BusyMatch, "a snapshot of any busy tick runs on to the same hashes") {
  for (const char* kind : {"kill", "respawn", "overlap:begin", "hit", "world:closed"}) {
    CHECK(std::ranges::count(events, kind) > 0);
  }
  Simulation match = start();
  Simulation other = start();
  Snapshot snapshot;
  int wrong = 0;
  while (match.ticks() < records.size()) {
    match.save(snapshot);
    other.restore(snapshot);
    wrong +=
        differences(other, match.ticks() % 20 == 0 ? records.size() : 20) + differences(match, 1);
  }
  CHECK(wrong == 0);
}

TEST_CASE_METHOD(BusyMatch, "a keyframe hashes as its match does, and runs on to the same hashes") {
  Simulation match = start();
  while (match.ticks() < records.size()) {
    const StateImage image = match.image();
    CHECK(hash_of(match.description(), image) == match.hash());
    Simulation other = start();
    other.load(image);
    CHECK(other.image() == image);
    CHECK(differences(other, 100) + differences(match, 35) == 0);
  }
}

TEST_CASE_METHOD(BusyMatch, "dropping every cache on every tick changes no hash") {
  Simulation match = start();
  int wrong = 0;
  while (match.ticks() < records.size()) {
    inspection::drop_caches(match);
    wrong += differences(match, 1);
  }
  CHECK(wrong == 0);
}

TEST_CASE_METHOD(BusyMatch,
                 "matches in one process do not affect each other, in turn or interleaved") {
  const BusyMatch second(2);
  CHECK(second.hashes.back() != hashes.back());
  CHECK(BusyMatch().hashes == hashes);
  Simulation a = start();
  Simulation b = second.start();
  int wrong = 0;
  while (a.ticks() < records.size()) {
    wrong += differences(a, 1) + second.differences(b, 1);
  }
  CHECK(wrong == 0);
}

TEST_CASE_METHOD(BusyMatch, "a damaged keyframe is refused or plays on, and never crashes") {
  Simulation match = start();
  differences(match, 200);
  const StateImage good = match.image();
  Random random(9);
  int refused = 0;
  for (int round = 0; round < 1500; ++round) {
    StateImage image = good;
    TableImage& table = image.tables[random.below(image.tables.size())];
    if (table.rows.empty()) {
      continue;
    }
    const std::uint32_t at = random.below(table.rows.size());
    if (round % 3 == 0) {
      table.keys[at % table.keys.size()] = random.below(80);
    } else {
      table.rows[at] = static_cast<std::byte>(random.below(256));
    }
    match.load(good);
    try {
      match.load(image);
    } catch (const InputError&) {
      ++refused;
      CHECK(match.hash() == hashes[199]);
    }
    try {
      differences(match, 2);
    } catch (const std::exception&) {
      match.load(good);
    }
  }
  CHECK(refused > 100);
}

TEST_CASE("the hash covers every field and no padding") {
  Game game = journal_game();
  game.components<Padded>();
  const auto hash_with = [&](int filler, const auto& change) {
    TestMatch match(game);
    Padded& padded = match.world().set<Padded>(match.world().spawn());
    std::memset(static_cast<void*>(&padded), filler, sizeof padded);
    padded.small = 1;
    padded.large = 2;
    padded.items.clear();
    new (&padded.heading) std::optional<Angle>;
    change(padded);
    return match.simulation().hash();
  };
  const std::uint64_t plain = hash_with(0, [](Padded&) {});
  CHECK(hash_with(0xAB, [](Padded&) {}) == plain);
  CHECK(hash_with(0, [](Padded& padded) { ++padded.small; }) != plain);
  CHECK(hash_with(0, [](Padded& padded) { padded.large += INT64_C(1) << 60; }) != plain);
  CHECK(hash_with(0, [](Padded& padded) { padded.items.push_back(0); }) != plain);
  CHECK(hash_with(0, [](Padded& padded) { padded.heading = 0_deg; }) != plain);
}

TEST_CASE("the order of declaration changes no hash") {
  const auto play = [](bool reversed) {
    Game game = walking_game();
    constexpr RandomStream wind{"wind"};
    constexpr RandomStream loot{"loot"};
    if (reversed) {
      game.add_class<Prop>().components<Padded, Gadget>().random_stream(loot).random_stream(wind);
    } else {
      game.components<Gadget, Padded>().random_stream(wind).random_stream(loot).add_class<Prop>();
    }
    TestMatch match(game);
    match.world().spawn<Prop>({}, Gadget{match.world().random(loot).integer(0, 999)}, Padded{});
    return match.step().simulation().hash();
  };
  CHECK(play(true) == play(false));
}

TEST_CASE("a snapshot of another game is refused") {
  Snapshot snapshot;
  TestMatch match(walking_game());
  CHECK_THROWS_WITH(match.simulation().restore(snapshot), contains("same game and setup"));
  TestMatch(journal_game()).simulation().save(snapshot);
  CHECK_THROWS_WITH(match.simulation().restore(snapshot), contains("same game and setup"));
}

}  // namespace reprise::test
