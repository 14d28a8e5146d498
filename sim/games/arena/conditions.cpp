// What must always hold in the arena.

#include "arena.hpp"

namespace reprise::games::deathmatch {
namespace {

template <class Component, class Holds>
bool any(const World& world, Holds holds) {
  bool found = false;
  world.each<Component>(
      [&](EntityId id, const Component& row) { found = found || holds(id, row); });
  return found;
}

bool health_is_in_range(const World& world) {
  return !any<Health>(world, [](EntityId /*id*/, Health health) {
    return health.points <= 0 || health.points > full_health;
  });
}

bool ammo_is_in_range(const World& world) {
  return !any<Weapon>(world, [](EntityId /*id*/, const Weapon& weapon) {
    return weapon.ammo < 0 || weapon.ammo > magazine;
  });
}

bool drivers_have_soldiers(const World& world) {
  return !any<Possession>(world, [&](EntityId id, Possession link) {
    const ActorId rider = occupant(world, ActorId{id});
    return world.is<Buggy>(id) && (link.controller ? !world.alive(rider) : bool(rider));
  });
}

}  // namespace

void add_conditions(Game& game) {
  game.always("the living have 1 to 100 health", health_is_in_range)
      .always("a magazine holds 0 to 12", ammo_is_in_range)
      .always("a buggy has a rider exactly when it has a driver", drivers_have_soldiers);
}

}  // namespace reprise::games::deathmatch
