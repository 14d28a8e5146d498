// The mode: warm-up, scoring, respawns and rounds, and what a player's own keys do.

#include <algorithm>
#include <reprise/map.hpp>

#include "arena.hpp"

namespace reprise::games::deathmatch {

/// Beside each player's state. The score there is the total of all rounds.
struct Tally {
  std::int32_t kills = 0;     ///< in this round
  std::uint32_t entrant = 0;  ///< a seat, or `max_seats` plus a bot's number: alike on each level
};
REPRISE_COMPONENT(Tally, kills, entrant)
REPRISE_REPLICATE(Tally, kills)

struct Total {
  std::uint32_t entrant = 0;
  std::int32_t score = 0;
};
REPRISE_STRUCT(Total, entrant, score)

inline constexpr int most_players_in_rounds = 128;

/// What the game instance carries from one round to the next.
struct Series {
  std::int32_t round = 1;
  List<Total, most_players_in_rounds> totals;
};
REPRISE_COMPONENT(Series, round, totals)
REPRISE_REPLICATE(Series, round)

struct Round {
  bool decided = false;
};
REPRISE_COMPONENT(Round, decided)

struct WarmupOver {};
REPRISE_NAMED(WarmupOver, "warmup:over")

struct TimeUp {};
REPRISE_NAMED(TimeUp, "time:up")

struct Respawn {
  ControllerId player;
};
REPRISE_NAMED(Respawn, "respawn", player)

namespace {

constexpr Delay respawn_time = std::chrono::seconds(3);
/// A level file may have edges to fall from.
constexpr Fixed kill_height = -50;

struct ArenaPlayer : PlayerController {
  static constexpr std::string_view name = "ArenaPlayer";

  void begin_play(World& world, ControllerId self) const override {
    world.set(self, CameraChannel{{first_person()}});
  }

  void tick(World& world, ControllerId self, Input& input) const override {
    if (input.pressed(actions::interact)) {
      use_buggy(world, self);
    }
    if (input.pressed(switch_camera)) {
      Shot& on_foot = world.get<CameraChannel>(self).shots[0];
      on_foot = on_foot == first_person() ? third_person(channel::scenery) : first_person();
    }
  }
};

void enter(World& world, ControllerId player, std::uint32_t entrant) {
  world.set(player, Tally{0, entrant});
  const auto& totals = world.state<const Series>().totals;
  if (const auto* total = std::ranges::find(totals, entrant, &Total::entrant);
      total != totals.end()) {
    world.get<PlayerState>(player).score = total->score;
    world.state<Series>().totals.erase(static_cast<std::size_t>(total - totals.begin()));
  }
}

void end_round(World& world) {
  Series& series = world.state<Series>();
  if (series.round == world.setting(settings::rounds)) {
    world.finish(world.leader());
    return;
  }
  ++series.round;
  world.each<const Tally, const PlayerState>(
      [&](ControllerId /*id*/, const Tally& tally, const PlayerState& player) {
        if (player.score > 0) {
          series.totals.push_back({tally.entrant, player.score});
        }
      });
  world.open_next_level();
}

/// Those for whom the floor has no room wait above it, in storeys, so that each meets only a few
/// others however many there are. Engine rules 1 heap them all on one.
Fixed storey_height(const World& world, ControllerId player) {
  const auto* state = world.find<PlayerState>(player);
  const Fixed size = world.setting(settings::size);
  const std::int64_t on_each = (size * size / 2).floor();
  return state == nullptr || world.engine_rules() == 1 ? 0 : Fixed(3 * (state->index / on_each));
}

void catch_fallers(World& world) {
  const Map* map = map_of(world);
  const Fixed lowest = kill_height + (map != nullptr ? min(map->low().y, 0) : 0);
  world.each<const Character>([&](ActorId pawn, const Character& character) {
    if (!character.grounded && world.position(pawn).y < lowest) {
      const ActorId soldier = occupant(world, pawn);
      leave_buggy(world, world.controller_of(pawn));
      world.destroy(soldier);
      world.destroy(pawn);
    }
  });
  // To list them takes a pass over all the actors.
  if (world.tick() % static_cast<Tick>(world.tick_rate()) == 0) {
    drop_fallen_props(world, lowest);
  }
}

struct Deathmatch : GameMode {
  using Pawn = Soldier;
  using Player = ArenaPlayer;
  using Ai = Fighter;

  void begin_play(World& world) const override {
    if (const Fixed warmup = world.setting(settings::warmup); warmup > 0) {
      world.after(warmup, WarmupOver{});
      world.show_countdown(warmup);
    } else {
      on(world, WarmupOver{});
    }
  }

  void on(World& world, WarmupOver /*event*/) const {
    world.set_phase(Phase::playing);
    world.each<Controller>(
        [](ControllerId /*id*/, Controller& controller) { controller.accepts_input = true; });
    if (const Fixed limit = world.setting(settings::time_limit); limit > 0) {
      world.after(limit, TimeUp{});
      world.show_countdown(limit);
    }
  }

  void add_bots(World& world, int count) const override {
    if (world.setting(settings::rounds) > 1 &&
        count + world.setting(seats_setting) > most_players_in_rounds) {
      reject("a match of several rounds has at most " + std::to_string(most_players_in_rounds) +
             " seats and bots together");
    }
    for (int number = 0; number < count; ++number) {
      enter(world, world.add_bot(), static_cast<std::uint32_t>(max_seats + number));
    }
  }

  void player_added(World& world, ControllerId player) const override {
    Controller& controller = world.get<Controller>(player);
    controller.accepts_input = world.phase() == Phase::playing;
    if (controller.seat != no_seat) {
      enter(world, player, controller.seat);
    }
  }

  void player_leaving(World& world, ControllerId player) const override {
    leave_buggy(world, player);
  }

  bool wants_stand_in(const World& world, ControllerId /*player*/) const override {
    return world.setting(settings::stand_ins);
  }

  Transform spawn_point(World& world, ControllerId player) const override {
    constexpr Fixed radius = 0.5_fx;
    Random& random = world.random(spawn_stream);
    const Found<ActorId> points = world.by_tag("spawn");
    if (points.empty()) {
      const Vec3 spot = free_spot(world, random, radius);
      const bool is_on_floor = spot.y == 0 || map_of(world) != nullptr;
      return {is_on_floor ? spot : spot + Vec3{0, storey_height(world, player), 0}};
    }
    const std::size_t first = random.below(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Transform& point = world.get<Transform>(points[(first + i) % points.size()]);
      if (has_room(world, point.position, radius)) {
        return point;
      }
    }
    return world.get<Transform>(points[first]);
  }

  void on(World& world, Killed kill) const {
    auto* tally = world.find<Tally>(kill.killer);
    if (tally != nullptr && world.phase() == Phase::playing) {
      ++world.get<PlayerState>(kill.killer).score;
      if (++tally->kills == world.setting(settings::score_limit)) {
        world.state<Round>().decided = true;
      }
    }
  }

  void pawn_died(World& world, ControllerId player, ActorId /*pawn*/) const override {
    world.after(respawn_time, Respawn{player});
  }
  void on(World& world, Respawn respawn) const { world.restart(respawn.player); }
  void on(World& world, TimeUp /*event*/) const { world.state<Round>().decided = true; }

  /// The round ends here and not in a handler, so that every kill of its last tick counts.
  void tick(World& world) const override {
    if (world.tick() % 16 == 0) {
      catch_fallers(world);
    }
    if (world.state<const Round>().decided && world.phase() == Phase::playing) {
      end_round(world);
    }
  }
};

}  // namespace

void add_rules(Game& game) {
  game.components<Tally>()
      .mode_state<Round>()
      .instance_state<Series>()
      .random_stream(spawn_stream)
      .mode<Deathmatch, WarmupOver, TimeUp, Killed, Respawn>()
      .send_event<Killed>()
      .send_event<PhaseChanged>();
}

}  // namespace reprise::games::deathmatch
