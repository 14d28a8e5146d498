#pragma once

#include "parts/entities.hpp"
#include "parts/event_log.hpp"

namespace reprise::detail {

/// The one-to-one link between controllers and pawns.
///
/// Both ends of a link change before any hook runs, and a hook may itself possess or destroy, so
/// whatever was checked before one is checked again after it.
class Possessions {
 public:
  Possessions(World& world, Store& store, Entities& entities, EventLog& events);

  void possess(ControllerId controller, ActorId pawn);
  void unpossess(ControllerId controller);

  ActorId pawn_of(ControllerId controller) const {
    const Controller* found = controllers_.find(controller.value);
    return found == nullptr ? ActorId{} : found->pawn;
  }
  ControllerId controller_of(ActorId pawn) const {
    const Possession* found = possessions_.find(pawn.value);
    return found == nullptr ? ControllerId{} : found->controller;
  }
  /// The seat that controls this pawn, or that this controller sits at, if any.
  std::optional<SeatId> owner(EntityId entity) const;

  void check_state(const Require& require) const;

 private:
  /// Breaks the link and calls the hook, but emits nothing. Gives the pawn that was let go.
  ActorId let_go(ControllerId controller);
  void require_living(ControllerId controller, ActorId pawn) const;

  World& world_;
  Entities& entities_;
  EventLog& events_;
  const Rows<Transform> transforms_;
  Rows<Controller> controllers_;
  Rows<Possession> possessions_;
  Rows<MoveIntent> intents_;
};

}  // namespace reprise::detail
