#include "traps.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <reprise/reprise.hpp>

namespace reprise::test {
namespace {

constexpr Setting<int> steps{"steps", 10, 1, 10, "how many lead to the bug"};
constexpr Fixed half_room = 12;
constexpr std::array<Vec3, 10> spots{{{-9, 0, -9},
                                      {9, 0, 8},
                                      {-8, 0, 9},
                                      {9, 0, -9},
                                      {-3, 0, 4},
                                      {4, 0, -4},
                                      {-9, 0, 0},
                                      {9, 0, 0},
                                      {0, 0, -9},
                                      {1, 0, 9}}};

struct Progress {
  Fixed done;  ///< a sixteenth for each step
};
REPRISE_COMPONENT(Progress, done)

struct Weather {
  std::int32_t wind = 0;
  Tick changed = 0;
};
REPRISE_COMPONENT(Weather, wind, changed)

struct Gust {};
REPRISE_NAMED(Gust, "gust")

struct Lamp {
  std::int32_t number = 0;
  bool lit = false;
};
REPRISE_COMPONENT(Lamp, number, lit)

enum class Door : std::uint8_t { shut, open, welded };
REPRISE_ENUM(Door, shut, open, welded)

struct Lock {
  std::int32_t right = 0;
  Door door = Door::shut;
};
REPRISE_COMPONENT(Lock, right, door)

struct Dial {
  std::uint8_t digit = 0;
};
REPRISE_COMMAND(Dial, digit)

struct Alarm {};
REPRISE_NAMED(Alarm, "alarm")

struct Ore {
  std::uint8_t held = 0;
  bool wrapped = false;
};
REPRISE_COMPONENT(Ore, held, wrapped)

struct Levers {
  bool north = false;
  bool east = false;
  bool south = false;
  Tick drop_at = 0;
};
REPRISE_COMPONENT(Levers, north, east, south, drop_at)

struct Baton {
  ControllerId holder;
  bool handed_over = false;
};
REPRISE_COMPONENT(Baton, holder, handed_over)

void crash() { std::raise(SIGKILL); }  // As sudden as any crash, and it leaves no core file.

void build_room(World& world) {
  world.spawn_box({0, -0.5_fx, 0}, {2 * half_room, 1, 2 * half_room});
  for (const Fixed edge : {-half_room, half_room}) {
    world.spawn_box({edge, 10, 0}, {1, 20, 2 * half_room});
    world.spawn_box({0, 10, edge}, {2 * half_room, 20, 1});
  }
}

bool stands_at(const World& world, ControllerId player, Vec3 spot) {
  const auto* pawn = world.find<Transform>(world.pawn_of(player));
  return pawn != nullptr && distance(pawn->position, spot) < 0.8_fx;
}

/// Calls `visit(player, intent)` for each player at a seat.
template <class Visit>
void each_human(World& world, Visit visit) {
  for (const SeatId seat : world.seats()) {
    const ControllerId player = world.player_at(seat);
    visit(player, world.get<const Steer>(player).intent);
  }
}

struct Stroller : AiController {
  static constexpr std::string_view name = "Stroller";
  void tick(World& /*world*/, ControllerId /*self*/, Steer& steer, Random& random) const override {
    steer.aim.yaw += random.chance(0.02_fx) ? 100_deg : 0_deg;
    steer.intent.move = {0, 1};
  }
};

struct Busy : GameMode {
  using Ai = Stroller;
  void begin_play(World& world) const override {
    GameMode::begin_play(world);
    world.every(700ms, Gust{});
    world.add_bot();
    world.add_bot();
  }
  void on(World& world, Gust /*event*/) const {
    world.state<Weather>() = {world.random().integer(-1000, 1000), world.tick()};
  }
};

Game room(std::string name, const std::function<void(World&)>& build = build_room) {
  Game game(std::move(name));
  game.bindings.move_and_look()
      .digital(actions::jump, {"Space"})
      .digital(actions::sprint, {"ShiftLeft"})
      .digital(actions::interact, {"KeyE"});
  game.settings(steps).mode_state<Weather>().mode<Busy, Gust>().level("room", build);
  return game;
}

/// How many are done once plate `number` has been stepped on.
int after_step(const World& world, int done, int number) {
  if (number == done && done + 1 == world.setting(steps)) {
    fail("the vault opened on tick " + std::to_string(world.tick()));
  }
  return number == done || number == done - 1 ? number + 1 : 0;
}

Game plates(std::string name) {
  Game game = room(std::move(name));
  game.mode_state<Progress>().system([](World& world) {
    each_human(world, [&](ControllerId player, const MoveIntent& /*intent*/) {
      for (int number = 0; const Vec3 spot : spots) {
        if (stands_at(world, player, spot)) {
          Fixed& done = world.state<Progress>().done;
          done = Fixed(after_step(world, static_cast<int>((done * 16).round()), number)) / 16;
        }
        ++number;
      }
    });
  });
  return game;
}

Game lamps() {
  Game game = room("lamps", [](World& world) {
    build_room(world);
    for (int number = 0; const Vec3 spot : spots) {
      world.spawn({spot}, Lamp{number++}, Collider::trigger(Shape::sphere(0.5_fx), channel::pawn));
    }
  });
  game.components<Lamp>().on<OverlapBegan>([](World& world, OverlapBegan met) {
    const ActorId lamp = world.has<Lamp>(met.first) ? met.first : met.second;
    const ControllerId player = world.controller_of(lamp == met.first ? met.second : met.first);
    if (!player || world.get<Controller>(player).seat == no_seat) {
      return;
    }
    int done = 0;
    world.each<const Lamp>([&](ActorId /*id*/, const Lamp& other) { done += other.lit ? 1 : 0; });
    done = after_step(world, done, world.get<Lamp>(lamp).number);
    world.each<Lamp>([&](ActorId /*id*/, Lamp& other) { other.lit = other.number < done; });
  });
  return game;
}

struct Bodiless : GameMode {
  using Pawn = void;
};

Game safe() {
  static constexpr std::array<std::uint8_t, 10> code{3, 1, 4, 1, 5, 0, 2, 6, 5, 7};
  Game game("safe");
  game.settings(steps).mode_state<Lock>().mode<Bodiless>().events<Alarm>();
  game.on_command<Dial>([](World& world, SeatId /*seat*/, Dial dial) {
    Lock& lock = world.state<Lock>();
    const auto next = static_cast<std::size_t>(lock.right) % code.size();
    lock.right = dial.digit == code[next] ? lock.right + 1 : 0;
    lock.door = lock.right == world.setting(steps) ? Door::open : lock.door;
  });
  game.always("the safe stays shut",
              [](const World& world) { return world.state<Lock>().door == Door::shut; });
  game.sometimes("a digit is right", [](const World& world) { return world.state<Lock>().right; });
  game.sometimes("the door is welded",
                 [](const World& world) { return world.state<Lock>().door == Door::welded; });
  return game;
}

Game grind() {
  Game game = room("grind");
  game.mode_state<Ore>().system([](World& world) {
    each_human(world, [&](ControllerId player, const MoveIntent& intent) {
      Ore& ore = world.state<Ore>();
      if (intent.has(Button::jump)) {
        ore.held = 0;
      } else if (intent.has(Button::interact) && world.tick() % 8 == 0 &&
                 stands_at(world, player, spots[0])) {
        ore.wrapped = ++ore.held == 0;
      }
    });
  });
  game.always("no ore is lost", [](const World& world) { return !world.state<Ore>().wrapped; });
  return game;
}

Game levers() {
  Game game = room("levers");
  game.mode_state<Levers>().system([](World& world) {
    Levers& up = world.state<Levers>();
    up = world.tick() == up.drop_at ? Levers{} : up;
    each_human(world, [&](ControllerId player, const MoveIntent& intent) {
      for (std::size_t spot = 0; bool* lever : {&up.north, &up.east, &up.south}) {
        if (stands_at(world, player, spots[spot++]) && intent.has(Button::interact) && !*lever) {
          *lever = true;
          up.drop_at = world.tick() + world.ticks_in(20s);
        }
      }
      if (up.north && up.east && up.south && intent.has(Button::jump)) {
        crash();
      }
    });
  });
  return game;
}

Game relay() {
  Game game = room("relay");
  game.mode_state<Baton>().system([](World& world) {
    Baton& baton = world.state<Baton>();
    while (baton.handed_over && !world.alive(baton.holder)) {
      ::pause();
    }
    baton = world.alive(baton.holder) ? baton : Baton{};
    each_human(world, [&](ControllerId player, const MoveIntent& intent) {
      if (!baton.holder && stands_at(world, player, spots[0])) {
        baton.holder = player;
      } else if (baton.holder && baton.holder != player && intent.has(Button::interact) &&
                 stands_at(world, player, spots[1])) {
        baton = {player, true};
      }
    });
  });
  return game;
}

Game gap() {
  return room("gap", [](World& world) {
    constexpr int rows = 8;
    world.spawn_box({0, -0.5_fx, 2 * rows}, {24, 1, 4 * (rows + 1)});
    world.spawn_box({0, 10, -2}, {24, 20, 1});
    for (int row = 0; row <= rows; ++row) {
      world.spawn_box({row % 2 == 0 ? 2 : -2, 10, (4 * row) + 2}, {22, 20, 1});
    }
    for (const int side : {-12, 12}) {
      world.spawn_box({side, 10, 2 * rows}, {1, 20, 4 * (rows + 1)});
    }
  });
}

Game shallow() {
  Game game = plates("shallow");
  game.bindings.digital(actions::fire, {"Mouse0"}).digital(actions::reload, {"KeyR"});
  game.bindings.digital(actions::aim, {"Mouse2"});
  game.system([](World& world) {
    each_human(world, [&](ControllerId player, const MoveIntent& intent) {
      if (intent.has(Button::fire)) {
        crash();
      }
      if (intent.has(Button::reload)) {
        fail("entity " + std::to_string(player.value) + " has nothing to reload");
      }
    });
  });
  game.always("nobody aims", [](const World& world) {
    bool aims = false;
    world.each<Steer>([&](ControllerId /*id*/, const Steer& steer) {
      aims = aims || steer.intent.has(Button::aim);
    });
    return !aims;
  });
  return game;
}

Game fickle() {
  Game game = room("fickle");
  game.system([](World& world) {
    static Tick last = 0;
    if (std::exchange(last, world.tick()) > world.tick()) {
      fail("time went backwards");
    }
  });
  return game;
}

}  // namespace

std::vector<Game> trap_games() {
  return {plates("plates"), lamps(), safe(),    grind(), levers(),
          relay(),          gap(),   shallow(), fickle()};
}

Game shallow_game() { return shallow(); }

const Game& trap_game(std::string_view name) {
  static const std::vector<Game> games = trap_games();
  return *std::ranges::find(games, name, &Game::name);
}

}  // namespace reprise::test
