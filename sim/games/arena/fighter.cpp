// The AI. It looks around and picks a way five times a second, each fighter on a tick of its own,
// and between those it only turns and shoots.

#include <reprise/map.hpp>

#include "arena.hpp"

namespace reprise::games::deathmatch {

struct Mind {
  ActorId enemy;  ///< only while in sight
  Angle goal;     ///< where it wants to go
  Angle heading;  ///< where it can go
  Angle aim_error;
  bool keeps_left = false;  ///< which way it goes round things
};
REPRISE_COMPONENT(Mind, enemy, goal, heading, aim_error, keeps_left)

namespace {

constexpr Tick ticks_between_thoughts = 12;
constexpr Fixed sight_range = 14;
constexpr Fixed hunting_range = 200;  ///< on a map, where it can find its way
constexpr Fixed fighting_range = 7;
constexpr Angle turn_per_tick = 5_deg;
constexpr Angle worst_aim = 4_deg;

ActorId nearest_enemy(const World& world, ActorId self, Vec3 here, Fixed range) {
  ActorId nearest;
  Fixed least = 0;
  for (const ActorId pawn : world.overlap(here, Shape::sphere(range), {channel::pawn, {self}})) {
    const Fixed apart = length_squared(world.position(pawn) - here);
    if ((!nearest || apart < least) && world.controller_of(pawn)) {
      nearest = pawn;
      least = apart;
    }
  }
  return nearest;
}

bool in_sight(const World& world, Vec3 here, ActorId enemy) {
  if (!world.controller_of(enemy)) {
    return false;
  }
  const Vec3 line = world.position(enemy) - here;
  const Fixed apart = length(line);
  return apart < 2 * sight_range &&
         !world.raycast({here + eye_offset, normalized(line), apart}, {channel::scenery});
}

/// The direction nearest to `goal` in which it can walk a few steps.
Angle clear_way(const World& world, ActorId self, Vec3 here, Angle goal, bool keeps_left,
                bool is_routed) {
  constexpr Vec3 waist{0, 0.8_fx, 0};
  Angle way = goal;
  for (int turn = 0; turn < 5; ++turn) {
    // The map answers for itself, since a ramp is in the way of a sweep, and a drop is not.
    if (!world.sweep({here + waist, forward(way), 1.5_fx}, 0.3_fx,
                     {channel::solid, {self, map_actor(world)}}) &&
        (is_routed || has_ground_ahead(world, here, way))) {
      break;
    }
    way += keeps_left ? 45_deg : -45_deg;
  }
  return way;
}

void think(World& world, ActorId self, Mind& mind, Steer& steer, Random& random) {
  const Vec3 here = world.position(self);
  ActorId quarry = mind.enemy;
  if (!in_sight(world, here, quarry)) {
    quarry = nearest_enemy(world, self, here, sight_range);
    if (!quarry && map_of(world) != nullptr) {
      quarry = nearest_enemy(world, self, here, hunting_range);
    }
    mind.enemy = in_sight(world, here, quarry) ? quarry : ActorId{};
  }
  if (random.chance(0.08_fx)) {
    mind.keeps_left = !mind.keeps_left;
  }
  std::optional<Angle> routed;
  if (quarry) {
    const Vec3 line = world.position(quarry) - here;
    const bool circles = mind.enemy && length_squared(line) < fighting_range * fighting_range;
    const Angle sidestep = mind.keeps_left ? 90_deg : -90_deg;
    routed = circles ? std::nullopt : way_towards(world, here, world.position(quarry));
    mind.goal = routed.value_or(yaw_of(line) + (circles ? sidestep : Angle{}));
    mind.aim_error = worst_aim * random.between(-1, 1);
    steer.aim.pitch = pitch_of(line - Vec3{0, 0.3_fx, 0});
  } else {
    mind.goal = mind.heading + (20_deg * random.between(-1, 1));
    steer.aim.pitch = {};
  }
  mind.heading = clear_way(world, self, here, mind.goal, mind.keeps_left, routed.has_value());
}

}  // namespace

void Fighter::begin_play(World& world, ControllerId self) const { world.set<Mind>(self); }

void Fighter::tick(World& world, ControllerId self, Steer& steer, Random& random) const {
  const ActorId pawn = world.pawn_of(self);
  if (!pawn) {
    return;
  }
  Mind& mind = world.get<Mind>(self);
  // A route has corners, which it would walk past between thoughts.
  const Tick period = map_of(world) != nullptr && !mind.enemy ? 4 : ticks_between_thoughts;
  // Ids come in pairs, a controller and its first pawn.
  if ((world.tick() + (self.value / 2)) % period == 0) {
    think(world, pawn, mind, steer, random);
  }
  const auto* enemy = world.find<Transform>(mind.enemy);
  const Angle wanted = enemy == nullptr
                           ? mind.heading
                           : yaw_of(enemy->position - world.position(pawn)) + mind.aim_error;
  steer.aim.yaw += clamp(wanted - steer.aim.yaw, turn_per_tick);
  const Angle sideways = mind.heading - steer.aim.yaw;
  steer.intent.move = {-sin(sideways), cos(sideways)};
  steer.intent.buttons = 0;
  steer.intent.set(Button::fire, enemy != nullptr && steer.aim.yaw == wanted);
}

void add_fighters(Game& game) { game.components<Mind>(); }

}  // namespace reprise::games::deathmatch
