#pragma once

// A small game whose every hook writes a line in a journal, and helpers for scenes.

#include <string>
#include <utility>
#include <vector>

#include "reprise/reprise.hpp"
#include "reprise/testing.hpp"
#include "state/packed_rows.hpp"
#include "support/catch.hpp"
#include "world/inspection.hpp"

namespace reprise::test {

using Lines = std::vector<std::string>;

inline Lines journal;
inline Lines read_journal() { return std::exchange(journal, {}); }
inline void note(const std::string& what, EntityId who = {}) {
  journal.push_back(who ? what + " " + std::to_string(who.value) : what);
}
inline std::string line(const std::string& what, EntityId who) {
  return what + " " + std::to_string(who.value);
}
inline std::string ended(EndReason reason) {
  return reason == EndReason::destroyed ? "ends" : "closes";
}

inline bool near(Fixed a, Fixed b, Fixed tolerance = 0.01_fx) { return abs(a - b) <= tolerance; }
inline bool near(Vec3 a, Vec3 b, Fixed tolerance = 0.01_fx) { return distance(a, b) <= tolerance; }

struct Ping {
  std::int32_t number = 0;
};
REPRISE_EVENT(Ping, number)

struct Gadget {
  std::int32_t charge = 0;

  void begin_play(World& /*world*/, ActorId self) const { note("gadget begins", self); }
  void end_play(World& /*world*/, ActorId self) const { note("gadget ends", self); }
};
REPRISE_COMPONENT(Gadget, charge)

struct Prop : Actor {
  static constexpr std::string_view name = "Prop";

  void begin_play(World& /*world*/, ActorId self) const override { note("actor begins", self); }
  void tick(World& /*world*/, ActorId self) const override { note("actor ticks", self); }
  void end_play(World& /*world*/, ActorId self, EndReason reason) const override {
    note("actor " + ended(reason), self);
  }
  void possessed_by(World& /*world*/, ActorId self, ControllerId by) const override {
    note(line("possessed", self) + " by", by);
  }
  void unpossessed(World& /*world*/, ActorId self, ControllerId by) const override {
    note(line("unpossessed", self) + " by", by);
  }
};

template <class Base>
struct Journalling : Base {
  void begin_play(World& /*world*/, ControllerId self) const override {
    note("controller begins", self);
  }
  void end_play(World& /*world*/, ControllerId self, EndReason reason) const override {
    note("controller " + ended(reason), self);
  }
};

struct Scribe : Journalling<PlayerController> {
  static constexpr std::string_view name = "Scribe";
  void tick(World& /*world*/, ControllerId self, Input& /*input*/) const override {
    note("controller ticks", self);
  }
};

struct Robot : Journalling<AiController> {
  static constexpr std::string_view name = "Robot";
  void tick(World& /*world*/, ControllerId self, Steer& /*steer*/,
            Random& /*random*/) const override {
    note("ai ticks", self);
  }
};

struct JournalMode : GameMode {
  using Pawn = Prop;
  using Player = Scribe;
  using Ai = Robot;

  void begin_play(World& /*world*/) const override { note("mode begins"); }
  void tick(World& /*world*/) const override { note("mode ticks"); }
  void end_play(World& /*world*/) const override { note("mode ends"); }
  void pawn_died(World& /*world*/, ControllerId player, ActorId pawn) const override {
    note(line("pawn died", pawn) + " of", player);
  }
  void command(World& /*world*/, SeatId /*seat*/, std::string_view text) const override {
    note("command " + std::string(text));
  }
  void on(World& /*world*/, Ping ping) const { note("ping " + std::to_string(ping.number)); }
};

/// Walkers on a floor whose top is at height 0.
inline Game walking_game() {
  Game game("walking");
  game.bindings.move_and_look()
      .digital(actions::jump, {"Space"})
      .digital(actions::sprint, {"ShiftLeft"})
      .digital(actions::crouch, {"KeyC"})
      .digital(actions::fire, {"Mouse0", "Enter"});
  game.level("floor", [](World& world) { world.spawn_box({0, -1, 0}, {400, 2, 400}); });
  return game;
}

inline Game journal_game() {
  journal.clear();
  Game game("journal");
  game.bindings.move_and_look();
  game.components<Gadget>().mode<JournalMode, Ping>();
  return game;
}

/// Hooks hold no state in a real game. These let a test say what one does.
inline std::function<void(World&, ControllerId, Input&)> on_player_tick;
inline std::function<void(World&, ControllerId, Steer&, Random&)> on_ai_tick;

struct ScriptedPlayer : PlayerController {
  static constexpr std::string_view name = "ScriptedPlayer";
  void tick(World& world, ControllerId self, Input& input) const override {
    on_player_tick(world, self, input);
  }
};

struct ScriptedAi : AiController {
  static constexpr std::string_view name = "ScriptedAi";
  void tick(World& world, ControllerId self, Steer& steer, Random& random) const override {
    on_ai_tick(world, self, steer, random);
  }
};

struct ScriptedMode : GameMode {
  using Player = ScriptedPlayer;
  using Ai = ScriptedAi;
};

inline Game scripted_game() {
  on_player_tick = [](World&, ControllerId, Input&) {};
  on_ai_tick = [](World&, ControllerId, Steer&, Random&) {};
  Game game = walking_game();
  game.mode<ScriptedMode>();
  return game;
}

/// The names of the last tick's events, as an observer sees them.
inline Lines event_names(TestMatch& match) {
  Lines names;
  for (const EventView& event : match.simulation().events()) {
    names.push_back(match.simulation().description().events[event.type].name);
  }
  return names;
}

inline MatchSetup with(std::vector<SettingValue> settings, std::uint32_t bots = 0,
                       std::uint64_t seed = 0) {
  return {seed, 0, bots, std::move(settings), {}};
}

/// A table's first field of this path, read through the description as a client would.
inline std::int64_t read_field(const Simulation& match, std::string_view table, EntityId entity,
                               std::string_view path) {
  const TableDescription* found = find_table(match.description(), table);
  REQUIRE(found != nullptr);
  const auto [keys, rows] =
      inspection::table(match, static_cast<std::size_t>(found - match.description().tables.data()));
  const auto row = static_cast<std::size_t>(std::ranges::find(keys, entity.value) - keys.begin());
  const std::vector<Leaf> all = leaves(found->row);
  const auto leaf = std::ranges::find(all, path, &Leaf::path);
  REQUIRE((row < keys.size() && leaf != all.end()));
  return read_leaf(*leaf, rows.data() + (row * packed_size(found->row)));
}

}  // namespace reprise::test
