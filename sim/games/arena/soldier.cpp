// The pawn on foot, and its weapon.

#include "arena.hpp"

namespace reprise::games::deathmatch {
namespace {

constexpr Fixed weapon_range = 60;
constexpr Delay cooldown = std::chrono::milliseconds(250);
constexpr Delay reload_time = std::chrono::milliseconds(1500);
constexpr std::uint32_t uniforms[] = {0xE4572E, 0x2E86DE, 0x3FB950, 0xF2C14E,
                                      0xA371F7, 0x2EC4B6, 0xF778BA, 0xC9D1D9};

void shoot(World& world, ActorId soldier, const MoveIntent& intent) {
  const ControllerId shooter = world.controller_of(soldier);
  const Ray ray{world.position(soldier) + eye_offset, forward(intent.yaw, intent.pitch),
                weapon_range};
  const std::optional<RayHit> hit =
      world.raycast(ray, {channel::solid, {soldier}, world.lag(shooter)});
  world.emit(ShotFired{shooter, hit ? hit->actor : ActorId{}, ray.origin,
                       hit ? hit->point : ray.origin + (ray.direction * ray.length)});
}

void use_weapons(World& world) {
  const Tick now = world.tick();
  world.each<const Weapon, const MoveIntent>(
      [&](ActorId soldier, const Weapon& held, const MoveIntent& intent) {
        const bool ready = now >= held.ready_at;
        if (held.reloading && ready) {
          world.set<Weapon>(soldier);
        }
        const bool asks = intent.has(Button::reload) && held.ammo < magazine;
        if (!held.reloading && (asks || (held.ammo == 0 && ready))) {
          world.set(soldier, Weapon{held.ammo, now + world.ticks_in(reload_time), true});
        } else if (ready && intent.has(Button::fire)) {
          world.set(soldier, Weapon{held.ammo - 1, now + world.ticks_in(cooldown), false});
          shoot(world, soldier, intent);
        }
      });
}

/// Damage waits for the event, so two who shoot each other on one tick both hit.
void land_shot(World& world, const ShotFired& shot) {
  const ActorId soldier = occupant(world, shot.target);
  if (!world.alive(soldier) || !world.has<Health>(soldier)) {
    return;
  }
  Health& health = world.get<Health>(soldier);
  health.points = std::max(health.points - world.setting(settings::damage), 0);
  if (health.points == 0) {
    const ControllerId victim = world.controller_of(shot.target);
    leave_buggy(world, victim);
    world.destroy(soldier);
    world.emit(Killed{shot.shooter, victim});
  }
}

}  // namespace

void Soldier::construct(World& world, ActorId self) const {
  CharacterTuning tuning;
  tuning.walk_speed = world.setting(settings::walk_speed);
  world.make_character(self, tuning);
  world.set<Health>(self);
  world.set<Weapon>(self);
  world.set<PositionHistory>(self);
}

void Soldier::possessed_by(World& world, ActorId self, ControllerId by) const {
  if (const auto* player = world.find<const PlayerState>(by)) {
    world.set(self, Appearance{uniforms[player->index % std::size(uniforms)]});
  }
}

void add_soldiers(Game& game) {
  game.components<Health, Weapon>().system("weapons", use_weapons).on<ShotFired>(land_shot);
  game.send_event<ShotFired>(Game::Delivery::droppable);
}

}  // namespace reprise::games::deathmatch
