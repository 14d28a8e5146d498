// Carry the other team's flag to your own base. A runner who is touched in the other half is out
// for a while, and a flag that it drops goes home unless a team-mate gets there first.

#include <algorithm>
#include <reprise/level_file.hpp>

#include "flags.hpp"

namespace flags {
namespace {

struct Captures {
  std::array<std::int32_t, 2> by_team{};
};
REPRISE_COMPONENT(Captures, by_team)
REPRISE_REPLICATE(Captures, by_team)

struct FlagReturns {
  ActorId banner;
};
REPRISE_EVENT(FlagReturns, banner)

struct Respawn {
  ControllerId player;
};
REPRISE_EVENT(Respawn, player)

constexpr Setting<int> captures{"captures", 3, 1, 99, "captures that win"};
constexpr Setting<Fixed> return_time{"return_time", 5, 0, 60, "seconds that a dropped flag lies"};
constexpr Fixed reach = 0.7_fx;

Team team_of(const World& world, EntityId entity) { return world.get<Side>(entity).team; }

Appearance colours(Team team) { return {team == Team::red ? 0xE4572EU : 0x2E86DEU}; }

/// The first runner of the other team within reach of an actor.
ActorId opponent_near(const World& world, ActorId actor) {
  const Vec3 chest = world.position(actor) + Vec3{0, 1, 0};
  for (const ActorId runner : world.overlap(chest, Shape::sphere(reach), {channel::pawn})) {
    if (team_of(world, runner) != team_of(world, actor)) {
      return runner;
    }
  }
  return {};
}

struct Runner : Actor {
  static constexpr std::string_view name = "Runner";

  void construct(World& world, ActorId self) const override { world.make_character(self); }

  void possessed_by(World& world, ActorId self, ControllerId by) const override {
    world.set(self, Side{team_of(world, by)});
    world.set(self, colours(team_of(world, by)));
  }

  void tick(World& world, ActorId self) const override {
    const Vec3 here = world.position(self);
    const bool at_home = (here.z > 0) == (team_of(world, self) == Team::red);
    if (here.y < -10 || (!at_home && opponent_near(world, self))) {
      world.destroy(self);
    }
  }
};

struct Banner : Actor {
  static constexpr std::string_view name = "Banner";

  void construct(World& world, ActorId self) const override {
    world.set(self, Collider::trigger(Shape::sphere(0.5_fx), channel::none));
  }

  // By now the level file has given it a place and a side.
  void begin_play(World& world, ActorId self) const override {
    world.set(self, Flag{.home = world.position(self)});
    world.set(self, colours(team_of(world, self)));
  }

  void tick(World& world, ActorId self) const override {
    Flag& flag = world.get<Flag>(self);
    if (flag.carrier && !world.alive(flag.carrier)) {
      flag.returning = world.after(world.setting(return_time), FlagReturns{self});
      flag.carrier = {};
    }
    flag.carrier = flag.carrier ? flag.carrier : opponent_near(world, self);
    if (!flag.carrier) {
      return;
    }
    world.cancel(flag.returning);
    if (world.position(flag.carrier).y < -0.5_fx) {  // over the edge, where nobody could fetch it
      flag.carrier = {};
      world.move(self, flag.home);
      return;
    }
    world.move(self, world.position(flag.carrier));
    const Team team = team_of(world, flag.carrier);
    if (distance(world.position(self), goal_of(world, team, flag.carrier)) < 1) {
      flag.carrier = {};
      world.move(self, flag.home);
      world.emit(Captured{team});
    }
  }
};

struct Raider : AiController {
  static constexpr std::string_view name = "Raider";

  void tick(World& world, ControllerId self, Steer& steer, Random& random) const override {
    if (const ActorId runner = world.pawn_of(self); runner && random.chance(0.05_fx)) {
      const Vec3 way = goal_of(world, team_of(world, self), runner) - world.position(runner);
      steer.aim.yaw = yaw_of(way) + (random.angle() / 4);  // weaves, to get past the others
      steer.intent.move = {0, 1};
    }
  }
};

struct Rules : GameMode {
  using Pawn = Runner;
  using Ai = Raider;

  void player_added(World& world, ControllerId player) const override {
    int red_lead = 0;
    world.each<const Side>([&](ControllerId /*other*/, const Side& side) {
      red_lead += side.team == Team::red ? 1 : -1;
    });
    world.set(player, Side{red_lead > 0 ? Team::blue : Team::red});
    world.set(player, CameraChannel{{third_person()}});
  }

  Transform spawn_point(World& world, ControllerId player) const override {
    for (const ActorId point : world.actors<SpawnPoint>()) {
      if (team_of(world, point) == team_of(world, player)) {
        Transform place = world.get<Transform>(point);
        place.position.x += world.random().between(-6, 6);
        return place;
      }
    }
    reject("the level needs a SpawnPoint for each team");
  }

  void pawn_died(World& world, ControllerId player, ActorId /*pawn*/) const override {
    world.after(2s, Respawn{player});
  }

  // A runner who crouches is sent only to its own team.
  bool visible(const World& world, SeatId seat, EntityId entity,
               ComponentType /*component*/) const override {
    if (!world.is<Runner>(entity) || !world.get<MoveIntent>(entity).has(Button::crouch)) {
      return true;
    }
    const ControllerId viewer = world.player_at(seat);
    return viewer && team_of(world, viewer) == team_of(world, entity);
  }

  void on(World& world, Respawn event) const { world.restart(event.player); }

  void on(World& world, FlagReturns event) const {
    world.move(event.banner, world.get<const Flag>(event.banner).home);
  }

  void on(World& world, Captured event) const {
    const int total = ++world.state<Captures>().by_team[static_cast<std::size_t>(event.by)];
    const bool won = total == world.setting(captures);
    world.each<PlayerState, const Side>([&](ControllerId /*id*/, PlayerState& player, Side side) {
      if (side.team == event.by) {
        player.score = total;
        player.won = won;
      }
    });
    if (won) {
      world.finish();
    }
  }
};

bool flags_are_on_the_field(const World& world) {
  return std::ranges::all_of(world.actors<Banner>(),
                             [&](ActorId banner) { return world.position(banner).y > -1; });
}

}  // namespace

std::string_view field();  // from reprise_embed

Game game() {
  Game flags("flags", "Capture the flag");
  flags.bindings.move_and_look().digital(actions::crouch, {"KeyC"}).touch_layout("dual-stick");
  flags.settings(captures, return_time).components<Side, Flag>().mode_state<Captures>();
  flags.add_class<Banner>().mode<Rules, Respawn, FlagReturns, Captured>();
  flags.level(parse_level(field(), "field.toml"));
  flags.always("no flag is lost below the field", flags_are_on_the_field);
  flags.sometimes("both teams have captured", [](const World& world) {
    return std::ranges::min(world.state<Captures>().by_team) > 0;
  });
  return flags;
}

}  // namespace flags
