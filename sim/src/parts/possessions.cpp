#include "parts/possessions.hpp"

namespace reprise::detail {

Possessions::Possessions(World& world, Store& store, Entities& entities, EventLog& events)
    : world_(world),
      entities_(entities),
      events_(events),
      transforms_(store.rows<Transform>()),
      controllers_(store.rows<Controller>()),
      possessions_(store.rows<Possession>()),
      intents_(store.rows<MoveIntent>()) {}

void Possessions::possess(ControllerId controller, ActorId pawn) {
  require_living(controller, pawn);
  if (pawn_of(controller) == pawn) {
    return;
  }
  const ActorId previous = let_go(controller);
  unpossess(controller_of(pawn));
  require_living(controller, pawn);
  if (pawn_of(controller) || controller_of(pawn)) {
    fail("an `unpossessed` hook took the controller or the pawn that `possess` was joining");
  }

  if (!intents_.has(pawn.value)) {
    const Transform& transform = transforms_.at(pawn.value);
    entities_.component(intents_, pawn) = {{}, transform.yaw, transform.pitch};
  }
  entities_.component(possessions_, pawn).controller = controller;
  controllers_.edit(controller.value).pawn = pawn;
  events_.emit(PossessionChanged{controller, pawn, previous});
  entities_.class_of(pawn).actor->possessed_by(world_, pawn, controller);
}

void Possessions::unpossess(ControllerId controller) {
  if (const ActorId pawn = pawn_of(controller)) {
    events_.emit(PossessionChanged{controller, {}, pawn});
    let_go(controller);
  }
}

std::optional<SeatId> Possessions::owner(EntityId entity) const {
  const Possession* possession = possessions_.find(entity.value);
  return seat_of(
      controllers_.find(possession == nullptr ? entity.value : possession->controller.value));
}

ActorId Possessions::let_go(ControllerId controller) {
  const ActorId pawn = pawn_of(controller);
  if (!pawn) {
    return {};
  }
  if (!possessions_.has(pawn.value) || !intents_.has(pawn.value) || entities_.is_controller(pawn)) {
    fail("the `pawn` of controller " + std::to_string(controller.value) +
         " was overwritten: change it with World::possess");
  }
  controllers_.edit(controller.value).pawn = {};
  possessions_.edit(pawn.value).controller = {};
  MoveIntent& intent = intents_.edit(pawn.value);
  intent.move = {};
  intent.buttons = 0;
  entities_.class_of(pawn).actor->unpossessed(world_, pawn, controller);
  return pawn;
}

void Possessions::require_living(ControllerId controller, ActorId pawn) const {
  if (!entities_.alive(controller) || !entities_.is_controller(controller)) {
    fail("controller " + std::to_string(controller.value) + " is gone, so it cannot possess");
  }
  if (!entities_.alive(pawn) || entities_.is_controller(pawn)) {
    fail("pawn " + std::to_string(pawn.value) + " is dead, so it cannot be possessed");
  }
}

void Possessions::check_state(const Require& require) const {
  for (std::uint32_t row = 0; row < controllers_.size(); ++row) {
    const ActorId pawn = controllers_[row].pawn;
    require(!pawn || (controller_of(pawn).value == controllers_.key(row) &&
                      intents_.has(pawn.value) && transforms_.has(pawn.value)),
            "a controller's pawn is not possessed by it");
  }
  for (std::uint32_t row = 0; row < possessions_.size(); ++row) {
    const ControllerId holder = possessions_[row].controller;
    require(!holder || pawn_of(holder).value == possessions_.key(row),
            "a pawn's controller does not possess it");
  }
}

}  // namespace reprise::detail
