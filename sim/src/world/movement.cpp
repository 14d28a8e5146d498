// Runs the character mover over the world's columns.

#include "collision/stride.hpp"
#include "world/engine.hpp"

namespace reprise {

void World::make_character(ActorId actor, const CharacterTuning& tuning) {
  const Transform& transform = get<Transform>(actor);
  set(actor, MoveIntent{{}, transform.yaw, transform.pitch});
  set<Character>(actor);
  set(actor, tuning);
  set(actor,
      Collider{
          Shape::capsule(tuning.radius, tuning.height), {0, tuning.height / 2, 0}, channel::pawn});
}

// Flattened, because the mover is a dozen small functions and this is the hottest loop of a tick.
[[gnu::flatten]] void move_characters(World& world) {
  using detail::Table;
  detail::Engine& engine = detail::Engine::of(world);
  const detail::PerTick per_tick(world.tick_rate());
  std::vector<detail::Solid>& obstacles = engine.scratch_solids;
  std::uint32_t collider_row = 0;
  std::uint32_t intent_row = 0;
  std::uint32_t tuning_row = 0;
  std::uint32_t transform_row = 0;

  for (std::uint32_t row = 0; row < engine.characters.size(); ++row) {
    const ActorId actor{{engine.characters.key(row)}};
    if (!engine.is_active(actor)) {
      continue;
    }
    collider_row = engine.colliders.table().find_after(actor.value, collider_row);
    intent_row = engine.intents.table().find_after(actor.value, intent_row);
    tuning_row = engine.tunings.table().find_after(actor.value, tuning_row);
    transform_row = engine.transforms.table().find_after(actor.value, transform_row);
    if (collider_row == Table::absent || intent_row == Table::absent ||
        tuning_row == Table::absent) {
      fail("a Character needs a Collider, a MoveIntent and a CharacterTuning: use make_character");
    }
    const MoveIntent& intent = engine.intents[intent_row];
    Transform& transform = engine.transforms.edit_row(transform_row);
    Character& character = engine.characters.edit_row(row);
    const ActorId last_blocker = character.blocker;
    const std::uint32_t slot = engine.proxies[collider_row];
    const detail::BroadPhase::Proxy& own = engine.broad_phase[slot];

    const detail::Point from = detail::to_place(transform.position);
    detail::Stride stride(from, character, engine.tunings[tuning_row], intent, per_tick);
    obstacles.clear();
    engine.broad_phase.around(slot, stride.reach(), [&](const detail::BroadPhase::Proxy& other) {
      if (response(own, other) == Response::block) {
        obstacles.push_back(other.solid);
      }
    });
    const detail::Point to = stride.take(obstacles);
    transform = {detail::to_vector(to), intent.yaw, intent.pitch};
    engine.broad_phase.shift(slot, {to[0] - from[0], to[1] - from[1], to[2] - from[2]});

    if (character.blocker != last_blocker && character.blocker) {
      world.emit(Hit{actor, character.blocker});
    }
  }
}

}  // namespace reprise
