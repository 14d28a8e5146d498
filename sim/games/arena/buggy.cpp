// The buggy. Driving it is a change of possession: the soldier waits, unseen and untouchable, and
// takes the shots that hit the buggy.

#include "arena.hpp"

namespace reprise::games::deathmatch {

struct Vehicle {
  ActorId rider;
};
REPRISE_COMPONENT(Vehicle, rider)
REPRISE_REPLICATE(Vehicle, rider)

namespace {

constexpr Fixed boarding_reach = 1.5_fx;
constexpr std::int16_t driving_priority = 1;

constexpr CharacterTuning buggy_tuning() {
  CharacterTuning tuning;
  tuning.radius = 0.8_fx;
  tuning.height = 1.8_fx;
  tuning.walk_speed = 10;
  tuning.sprint_speed = 14;
  tuning.crouch_speed = 4;
  tuning.acceleration = 14;
  tuning.air_acceleration = 0;
  tuning.jump_speed = 0;
  return tuning;
}

void enter_buggy(World& world, ControllerId player, ActorId buggy) {
  const ActorId soldier = world.pawn_of(player);
  world.possess(player, buggy);
  world.get<Vehicle>(buggy).rider = soldier;
  Collider ghost = world.get<Collider>(soldier);
  ghost.channel = channel::none;
  ghost.blocks = channel::scenery;
  world.set(soldier, ghost);
  world.set(soldier, Appearance{0, true});

  if (auto* camera = world.find<CameraChannel>(player)) {
    Shot shot = third_person(channel::scenery);
    shot.priority = driving_priority;
    shot.pivot.y = 2.2_fx;
    shot.distance = 6;
    camera->shots.push_back(shot);
  }
}

/// Engine rules 1 go with the buggy as it was released, which asked for no floor or clear way.
bool is_careful(const World& world) { return world.engine_rules() > 1; }

bool is_clear_between(const World& world, Vec3 from, Vec3 to) {
  constexpr Vec3 waist{0, 0.9_fx, 0};
  return !world.sweep({from + waist, normalized(to - from), distance(from, to)}, 0.3_fx,
                      {channel::scenery});
}

/// The ground that is within a step or two of these feet.
std::optional<Vec3> floor_near(const World& world, Vec3 feet) {
  const std::optional<RayHit> hit =
      world.raycast({feet + Vec3{0, 0.8_fx, 0}, {0, -1, 0}, 1.6_fx}, {channel::scenery});
  return hit && hit->distance > 0 && hit->normal.y > 0.7_fx ? std::optional(hit->point)
                                                            : std::nullopt;
}

/// Beside the buggy, on the first side with room, a floor, and no wall between.
std::optional<Vec3> way_out(const World& world, ActorId buggy) {
  constexpr Fixed step = 1.4_fx;
  const Transform& transform = world.get<Transform>(buggy);
  for (const Angle side : {90_deg, -90_deg, 180_deg, 0_deg}) {
    const Vec3 direction = forward(transform.yaw + side);
    const Vec3 beside = transform.position + (direction * step);
    const std::optional<Vec3> feet = is_careful(world) ? floor_near(world, beside) : beside;
    if (feet && has_room(world, *feet, CharacterTuning{}.radius) &&
        !world.raycast({transform.position + eye_offset, direction, step}, {channel::scenery}) &&
        (!is_careful(world) || is_clear_between(world, transform.position, *feet))) {
      return feet;
    }
  }
  return std::nullopt;
}

}  // namespace

void Buggy::construct(World& world, ActorId self) const {
  world.make_character(self, buggy_tuning());
  world.set(self, Appearance{0xF08A24});
  world.set<PositionHistory>(self);
  world.set<Vehicle>(self);
}

ActorId occupant(const World& world, ActorId actor) {
  const auto* vehicle = world.find<Vehicle>(actor);
  return vehicle == nullptr ? actor : vehicle->rider;
}

void use_buggy(World& world, ControllerId player) {
  const ActorId pawn = world.pawn_of(player);
  if (!pawn || world.has<Vehicle>(pawn)) {
    if (pawn && (!is_careful(world) || way_out(world, pawn))) {
      leave_buggy(world, player);
    }
    return;
  }
  for (const ActorId near : world.overlap(world.position(pawn) + Vec3{0, 1, 0},
                                          Shape::sphere(boarding_reach), {channel::pawn})) {
    if (!occupant(world, near) &&
        (!is_careful(world) ||
         is_clear_between(world, world.position(pawn), world.position(near)))) {
      enter_buggy(world, player, near);
      return;
    }
  }
}

void leave_buggy(World& world, ControllerId player) {
  const ActorId buggy = world.pawn_of(player);
  if (!world.has<Vehicle>(buggy)) {
    return;
  }
  const ActorId soldier = world.get<Vehicle>(buggy).rider;
  world.set<Vehicle>(buggy);
  // With no way out, only one who is dying or leaving the match gets this far.
  const Vec3 roof{0, is_careful(world) ? 0 : buggy_tuning().height, 0};
  world.teleport(soldier, way_out(world, buggy).value_or(world.position(buggy) + roof));
  world.make_character(soldier, world.get<const CharacterTuning>(soldier));
  // Or a rewound shot would find it sweeping across from where it waited.
  world.set<PositionHistory>(soldier);
  world.possess(player, soldier);
  if (auto* camera = world.find<CameraChannel>(player)) {
    camera->shots.erase(camera->shots.size() - 1);
  }
}

void add_buggies(Game& game) { game.components<Vehicle>().add_class<Buggy>(); }

}  // namespace reprise::games::deathmatch
