// Runs the character mover over the world's columns.

#include <algorithm>

#include "collision/stride.hpp"
#include "world/engine.hpp"

namespace reprise {

void World::make_character(ActorId actor, const CharacterTuning& tuning) {
  const Transform& transform = get<Transform>(actor);
  set(actor, MoveIntent{{}, transform.yaw, transform.pitch});
  set<Character>(actor);
  set(actor, tuning);
  set(actor, character_collider(tuning));
}

void move_characters(World& world) {
  using Proxy = detail::BroadPhase::Proxy;
  detail::Engine& engine = detail::Engine::of(world);
  const detail::PerTick per_tick(world.tick_rate());
  std::vector<detail::Solid>& obstacles = engine.scratch_solids;

  for (std::uint32_t row = 0; row < engine.characters.size(); ++row) {
    const ActorId actor{{engine.characters.key(row)}};
    if (!engine.is_active(actor)) {
      continue;
    }
    const Collider& collider = world.get<Collider>(actor);
    const MoveIntent& intent = world.get<const MoveIntent>(actor);
    const std::uint32_t slot = engine.proxies[engine.colliders.row_of(collider)];
    Transform& transform = engine.transforms.edit(actor.value);
    Character& character = engine.characters.edit_row(row);
    const ActorId last_blocker = character.blocker;

    detail::Stride stride(transform.position, character, world.get<const CharacterTuning>(actor),
                          intent, per_tick);
    obstacles.clear();
    engine.broad_phase.query(stride.reach(), [&](const Proxy& other) {
      if (other.solid.actor != actor && response(collider, other) == Response::block) {
        obstacles.push_back(other.solid);
      }
    });
    if (obstacles.size() > 1) {
      std::ranges::sort(obstacles, {},
                        [](const detail::Solid& solid) { return solid.actor.value; });
    }
    transform = {stride.take(obstacles), intent.yaw, intent.pitch};
    engine.broad_phase.move(slot, detail::solid_at(actor, transform.position, collider).bounds);

    if (character.blocker && character.blocker != last_blocker) {
      world.emit(Hit{actor, character.blocker});
    }
  }
}

}  // namespace reprise
