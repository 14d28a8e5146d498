// Two teams of armies in a fog, until one has no units left. A unit shoots further than it sees,
// so a scout lets an army strike unseen.

#include <algorithm>
#include <bitset>

#include "skirmish.hpp"

namespace skirmish {
namespace {

constexpr Setting<int> seats{"seats", 2, 2, 8, "players; even seats play against odd ones"};
constexpr Setting<int> units{"units", 24, 1, max_units, "units for each player"};
constexpr Setting<int> health{"health", 5, 1, 1000, "strikes that destroy a unit"};
constexpr Fixed speed = 8;
constexpr Fixed range = 12;

/// The tick from which each team may be warned again.
struct Alarms {
  std::array<Tick, 2> next{};
};
REPRISE_COMPONENT(Alarms, next)

/// A team sees the squares that its units are in, and those next to them. This is a cache: one pass
/// over the units builds it, and then each question is one look-up.
struct Sight {
  static constexpr int square = 8;
  static constexpr std::size_t width = (2 * edge / square) + 3;  // with a border, so nothing wraps

  static std::size_t square_at(Vec3 place) {
    const auto line = [](Fixed metres) { return std::size_t((metres.floor() + edge) / square); };
    return ((line(place.z) + 1) * width) + line(place.x) + 1;
  }
  bool shows(int team, Vec3 place) const { return lit[std::size_t(team)][square_at(place)]; }
  bool any(int team) const { return lit[std::size_t(team)].any(); }

  std::array<std::bitset<width * width>, 2> lit;
};

Sight survey(const World& world) {
  Sight sight;
  world.each<Unit, Transform>([&](ActorId /*id*/, const Unit& unit, const Transform& place) {
    sight.lit[std::size_t(team_of(unit.commander))].set(Sight::square_at(place.position));
  });
  for (auto& lit : sight.lit) {
    lit |= (lit << 1) | (lit >> 1);
    lit |= (lit << Sight::width) | (lit >> Sight::width);
  }
  return sight;
}

SeatId commander_of(const World& world, ActorId unit) { return world.get<Unit>(unit).commander; }

Vec3 on_field(Vec3 place) { return {clamp(place.x, -edge, edge), 0, clamp(place.z, -edge, edge)}; }

/// The place of one of `count` units in a square around the origin, a metre apart.
Vec3 slot_in_square(int index, int count) {
  const auto side = static_cast<int>(sqrt(Fixed(count - 1)).floor()) + 1;
  return {(index % side) - (side / 2), 0, (index / side) - (side / 2)};
}

void obey(World& world, SeatId seat, const Order& order) {
  Pointing target = order.target.checked(world, seat);
  const Unit* other = world.find<const Unit>(target.actor);
  if (other == nullptr || team_of(other->commander) == team_of(seat)) {
    target.actor = {};
  }
  int index = 0;
  for (const ActorId id : order.units) {
    if (const Unit* unit = world.find<const Unit>(id); unit != nullptr && unit->commander == seat) {
      world.set(id, Task{target, slot_in_square(index++, static_cast<int>(order.units.size()))});
    }
  }
}

// This is apart from `march`, since to look between two moves would build `Sight` again each time.
void track(World& world) {
  world.each<Task, const Unit>([&](ActorId /*id*/, Task& task, const Unit& unit) {
    if (world.sees(unit.commander, task.target.actor)) {
      task.target.point = world.position(task.target.actor);
    } else {
      task.target.actor = {};  // go on to where it was last seen
    }
  });
}

void march(World& world) {
  const Fixed stride = speed / world.tick_rate();
  world.each<const Task, const Transform>([&](ActorId id, const Task& task, const Transform& now) {
    const Vec3 goal = on_field(task.target.point + task.slot);
    if (const Vec3 way = goal - now.position; way != Vec3{}) {
      world.move(id,
                 length(way) > stride ? on_field(now.position + normalized(way) * stride) : goal);
    }
  });
}

/// Of the enemies in range that its team sees: the one that it was sent after, or else the nearest.
ActorId victim_for(const World& world, ActorId unit) {
  const int team = team_of(commander_of(world, unit));
  const Vec3 here = world.position(unit);
  Found<ActorId> enemies = world.overlap(here, Shape::sphere(range), {channel::game(1 - team)});
  const auto hidden = std::ranges::remove_if(enemies, [&](ActorId enemy) {
    return !world.cache<Sight>().shows(team, world.position(enemy));
  });
  enemies.erase(hidden.begin(), hidden.end());
  const ActorId quarry = world.get<Task>(unit).target.actor;
  const auto rank = [&](ActorId enemy) {
    return enemy == quarry ? Fixed(-1) : length_squared(world.position(enemy) - here);
  };
  return enemies.empty() ? ActorId{} : std::ranges::min(enemies, {}, rank);
}

// Each unit strikes once a second, on a tick of its own, which spreads the work.
void fight(World& world) {
  world.each<const Unit>([&](ActorId id, const Unit& /*unit*/) {
    const bool loaded = (world.tick() + id.value) % world.ticks_in(1s) == 0;
    if (const ActorId victim = loaded ? victim_for(world, id) : ActorId{}) {
      world.emit(Strike{id, victim});
    }
  });
}

bool units_are_sound(const World& world) {
  bool sound = true;
  world.each<Health, Transform>([&](ActorId /*id*/, Health left, const Transform& place) {
    sound = sound && left.points > 0 && place.position == on_field(place.position);
  });
  return sound;
}

struct Rules : GameMode {
  using Pawn = void;

  void begin_play(World& /*world*/) const override {}               // `tick` waits for both teams
  void add_bots(World& /*world*/, int /*count*/) const override {}  // an army needs a seat

  void player_added(World& world, ControllerId player) const override {
    const SeatId seat = world.get<const Controller>(player).seat;
    const int team = team_of(seat);
    world.set(player, Side{team});
    const Vec3 camp{(seat / 2 * 16) - 24, 0, team == 0 ? 24 : -24};
    const Collider body{Shape::sphere(0.4_fx), {}, channel::game(team), channel::none};
    for (int i = 0; i < world.setting(units); ++i) {
      const Vec3 slot = slot_in_square(i, world.setting(units));
      world.spawn({camp + slot}, Unit{seat}, Health{world.setting(health)}, Task{{camp}, slot},
                  body, Appearance{team == 0 ? 0xE4572EU : 0x2E86DEU});
    }
    const Shot overhead{
        .steering = Steering::fixed, .follows = false, .distance = 90, .pitch = -70_deg};
    world.set(player, CameraChannel{{overhead}});
  }

  void player_leaving(World& world, ControllerId player) const override {
    world.each<const Unit>([&](ActorId id, const Unit& unit) {
      if (unit.commander == world.get<const Controller>(player).seat) {
        world.destroy(id);
      }
    });
  }

  void tick(World& world) const override {
    const auto& sight = world.cache<Sight>();  // a team that sees nothing has no units
    if (sight.any(0) && sight.any(1)) {
      world.set_phase(Phase::playing);
    } else if (world.phase() == Phase::playing) {
      for (const SeatId seat : world.seats()) {
        world.get<PlayerState>(world.player_at(seat)).won = sight.any(team_of(seat));
      }
      world.finish();
    }
  }

  bool visible(const World& world, SeatId seat, EntityId entity,
               ComponentType component) const override {
    const Unit* unit = world.find<Unit>(entity);
    if (unit == nullptr || (seat != no_seat && team_of(seat) == team_of(unit->commander))) {
      return true;
    }
    // A spectator too sees a unit only when its enemies do, and so is of no use as a spy.
    const Vec3 place = world.get<Transform>(entity).position;
    return !component.is<Task>() && world.cache<Sight>().shows(1 - team_of(unit->commander), place);
  }

  void on(World& world, Strike strike) const {
    const SeatId seat = commander_of(world, strike.victim);
    Tick& alarm = world.state<Alarms>().next[std::size_t(team_of(seat))];
    if (world.tick() >= alarm) {
      alarm = world.tick() + world.ticks_in(5s);
      world.emit(UnderAttack{team_of(seat), world.position(strike.victim)});
    }
    if (--world.get<Health>(strike.victim).points == 0) {
      ++world.get<PlayerState>(world.player_at(commander_of(world, strike.attacker))).score;
      world.emit(UnitLost{seat, strike.victim});
      world.destroy(strike.victim);
    }
  }
};

}  // namespace

Game game() {
  Game rules("skirmish", "Armies in a fog");
  rules.tick_rate = 20;
  rules.settings(seats, units, health).components<Side, Unit, Health, Task>().mode_state<Alarms>();
  rules.cache<Sight, Unit, Transform>("sight", survey).mode<Rules, Strike>();
  rules.on_command<Order>(obey).system(track).system(march).system(fight);
  rules.level("plain",
              [](World& world) { world.spawn_box({0, -0.5_fx, 0}, {2 * edge, 1, 2 * edge}); });
  rules.always("units live, and stay on the field", units_are_sound);

  using To = Game::To;
  rules.team_of = [](const World&, SeatId seat) { return team_of(seat); };
  rules.send_event<UnitLost>([](const World&, UnitLost lost) { return To::seat(lost.commander); });
  rules.send_event<UnderAttack>(
      [](const World&, UnderAttack alarm) { return To::team(alarm.team); });
  rules.send_event<Strike>([](const World&, Strike strike) { return To::seeing(strike.attacker); },
                           Game::Delivery::droppable);

  // A large battle does not fit one snapshot. Enemies come first, since players click on them.
  rules.snapshot_priority = [](const World& world, SeatId seat, EntityId entity) {
    const Unit* unit = world.find<Unit>(entity);
    return unit != nullptr && team_of(unit->commander) == team_of(seat) ? 10 : 20;
  };
  return rules;
}

}  // namespace skirmish
