// The one-to-one link between controllers and pawns.
//
// Both ends of a link change before any hook runs, and a hook may itself possess or destroy, so
// whatever was checked before one is checked again after it.

#include "world/engine.hpp"

namespace reprise {
namespace {

/// Breaks the link and calls the hook, but emits nothing. Gives the pawn that was let go.
ActorId let_go(detail::Engine& engine, ControllerId controller) {
  const ActorId pawn = engine.pawn_of(controller);
  if (pawn) {
    engine.controllers.edit(controller.value).pawn = {};
    engine.possessions.edit(pawn.value).controller = {};
    MoveIntent& intent = engine.intents.edit(pawn.value);
    intent.move = {};
    intent.buttons = 0;
    engine.class_of(pawn).actor->unpossessed(engine, pawn, controller);
  }
  return pawn;
}

void require_living(const detail::Engine& engine, ControllerId controller, ActorId pawn) {
  if (!engine.alive(controller) || !engine.is_controller(controller)) {
    fail("controller " + std::to_string(controller.value) + " is gone, so it cannot possess");
  }
  if (!engine.alive(pawn) || engine.is_controller(pawn)) {
    fail("pawn " + std::to_string(pawn.value) + " is dead, so it cannot be possessed");
  }
}

}  // namespace

void World::possess(ControllerId controller, ActorId pawn) {
  detail::Engine& inside = engine();
  require_living(inside, controller, pawn);
  if (pawn_of(controller) == pawn) {
    return;
  }
  const ActorId previous = let_go(inside, controller);
  unpossess(controller_of(pawn));
  require_living(inside, controller, pawn);
  if (pawn_of(controller) || controller_of(pawn)) {
    fail("an `unpossessed` hook took the controller or the pawn that `possess` was joining");
  }

  if (!has<MoveIntent>(pawn)) {
    const Transform& transform = get<Transform>(pawn);
    set(pawn, MoveIntent{{}, transform.yaw, transform.pitch});
  }
  const std::uint32_t row = find_or_add(inside.possessions.table(), pawn);
  inside.possessions.edit_row(row).controller = controller;
  inside.controllers.edit(controller.value).pawn = pawn;
  emit(PossessionChanged{controller, pawn, previous});
  inside.class_of(pawn).actor->possessed_by(*this, pawn, controller);
}

void World::unpossess(ControllerId controller) {
  if (const ActorId pawn = pawn_of(controller)) {
    emit(PossessionChanged{controller, {}, pawn});
    let_go(engine(), controller);
  }
}

ActorId World::restart(ControllerId controller) {
  detail::Engine& inside = engine();
  const auto* player = find<const PlayerState>(controller);
  const Name type = inside.registry.pawn_class;
  if (!type || !alive(controller) || (player != nullptr && player->forfeited)) {
    return {};
  }
  const ActorId replaced = pawn_of(controller);
  unpossess(controller);
  destroy(replaced);
  const ActorId pawn =
      construct_actor(type, {}, inside.registry.mode->spawn_point(*this, controller));
  begin_actor(pawn);
  possess(controller, pawn);
  return pawn;
}

ActorId World::pawn_of(ControllerId controller) const {
  const auto* found = find<Controller>(controller);
  return found == nullptr ? ActorId{} : found->pawn;
}

ControllerId World::controller_of(ActorId pawn) const {
  const auto* found = find<Possession>(pawn);
  return found == nullptr ? ControllerId{} : found->controller;
}

std::uint32_t World::released_count() const { return engine().clock[0].released; }

}  // namespace reprise
