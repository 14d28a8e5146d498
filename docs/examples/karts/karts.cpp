// Karts race for coins. A kart is no character, so the game gives it a step of its own. Clients
// that link this file predict that step, or roll the whole match back.

#include "karts.hpp"

#include <algorithm>
#include <reprise/reprise.hpp>

namespace karts {

using namespace reprise;

/// All that a kart's step carries from tick to tick, so its driver must be sent all of it.
struct Drive {
  Fixed speed;
};
REPRISE_COMPONENT(Drive, speed)
REPRISE_REPLICATE_TO_OWNER(Drive, speed)

struct Collected {
  ControllerId player;
  Vec3 place;
};
REPRISE_NAMED(Collected, "collected", player, place)

namespace {

constexpr Setting<int> coins_to_win{"coins_to_win", 10, 1, 1000, "the first with so many wins"};
constexpr Fixed half_side = 20;
constexpr Fixed kart_radius = 0.7_fx;

struct Kart : Actor {
  static constexpr std::string_view name = "Kart";

  void construct(World& world, ActorId self) const override {
    world.set(self, Collider{Shape::sphere(kart_radius), {0, kart_radius, 0}, channel::pawn});
    world.set<Drive>(self);
  }
};

void drive(const World& world, ActorId self, const MoveIntent& intent, Transform& place,
           Drive& kart) {
  constexpr Fixed thrust = 18;
  constexpr Fixed degrees_a_metre = 10;
  kart.speed += ((intent.move.y * thrust) - kart.speed) / world.tick_rate();
  const Fixed travel = kart.speed / world.tick_rate();
  place.yaw -= Angle::from_degrees(intent.move.x * travel * degrees_a_metre);

  const Vec3 heading = forward(place.yaw) * (travel < 0 ? -1 : 1);
  const Ray ahead{place.position + Vec3{0, kart_radius, 0}, heading, kart_radius + abs(travel)};
  if (world.raycast(ahead, {channel::solid, {self}})) {
    kart.speed = -kart.speed / 2;
  } else {
    place.position += heading * abs(travel);
  }
}

struct Coin : Actor {
  static constexpr std::string_view name = "Coin";

  void construct(World& world, ActorId self) const override {
    world.set(self, Collider::trigger(Shape::sphere(0.7_fx), channel::pawn));
    world.set(self, Appearance{0xF2C14E});
  }
};

void drop_coin(World& world) {
  const Fixed x = world.random().between(2 - half_side, half_side - 2);
  const Fixed z = world.random().between(2 - half_side, half_side - 2);
  world.spawn<Coin>({{x, 1, z}});
}

struct Driver : PlayerController {
  static constexpr std::string_view name = "Driver";

  void begin_play(World& world, ControllerId self) const override {
    Shot behind = third_person(channel::scenery);
    behind.steering = Steering::facing;
    behind.pitch = -15_deg;
    world.set(self, CameraChannel{{behind}});
  }
};

struct Race : GameMode {
  using Pawn = Kart;
  using Player = Driver;

  void on(World& world, OverlapBegan met) const {
    const auto [coin, kart] = world.is<Coin>(met.first) ? std::pair(met.first, met.second)
                                                        : std::pair(met.second, met.first);
    const ControllerId player = world.controller_of(kart);
    if (!player || !world.alive(coin)) {
      return;
    }
    world.emit(Collected{player, world.position(coin)});
    world.destroy(coin);
    drop_coin(world);
    if (++world.get<PlayerState>(player).score == world.setting(coins_to_win)) {
      world.finish(player);
    }
  }
};

bool karts_are_in_the_yard(const World& world) {
  return std::ranges::all_of(world.actors<Kart>(), [&](ActorId kart) {
    return max(abs(world.position(kart).x), abs(world.position(kart).z)) < half_side;
  });
}

void build_yard(World& world) {
  world.spawn_box({0, -0.5_fx, 0}, {2 * half_side, 1, 2 * half_side});
  for (const Fixed edge : {-half_side, half_side}) {
    world.spawn_box({edge, 1, 0}, {1, 2, 2 * half_side});
    world.spawn_box({0, 1, edge}, {2 * half_side, 2, 1});
  }
  for (int coin = 0; coin < 12; ++coin) {
    drop_coin(world);
  }
}

}  // namespace

Game make_game() {
  Game game("karts", "Karts race for coins");
  game.bindings.move_and_look().keep_raw_move();
  game.allow_rollback = true;
  game.settings(coins_to_win)
      .components<Drive>()
      .add_class<Coin>()
      .pawn_step<Kart, Drive>(drive)
      .level("yard", build_yard)
      .mode<Race>()
      .send_event<Collected>()
      .always("karts stay in the yard", karts_are_in_the_yard);
  return game;
}

}  // namespace karts
