#pragma once

// The events that the engine emits. A mode hears one by having `on(World&, Event) const`.

#include "reprise/gameplay/components.hpp"

namespace reprise {

/// `type` is the name of its class.
struct ActorSpawned {
  ActorId actor;
  Name type;
};
REPRISE_NAMED(ActorSpawned, "actor:spawned", actor, type)

/// Comes from the flush.
struct ActorDestroyed {
  ActorId actor;
  Name type;
};
REPRISE_NAMED(ActorDestroyed, "actor:destroyed", actor, type)

/// Either `pawn` or `previous` may be none.
struct PossessionChanged {
  ControllerId controller;
  ActorId pawn;
  ActorId previous;
};
REPRISE_NAMED(PossessionChanged, "possession:changed", controller, pawn, previous)

/// From `World::set_phase` and `World::finish`, and as a later level opens.
struct PhaseChanged {
  Phase phase = Phase::waiting;
  Phase previous = Phase::waiting;
};
REPRISE_NAMED(PhaseChanged, "match:phase", phase, previous)

/// A level has opened.
struct WorldOpened {
  Name level;
};
REPRISE_NAMED(WorldOpened, "world:opened", level)

/// A level has ended play, and its state is about to go.
struct WorldClosed {
  Name level;
};
REPRISE_NAMED(WorldClosed, "world:closed", level)

/// `first` spawned before `second`.
struct OverlapBegan {
  ActorId first;
  ActorId second;
};
REPRISE_NAMED(OverlapBegan, "overlap:begin", first, second)

/// Also comes when one of the two has been destroyed.
struct OverlapEnded {
  ActorId first;
  ActorId second;
};
REPRISE_NAMED(OverlapEnded, "overlap:end", first, second)

/// `actor` is a character that walked into `other`, or has a collider that reports hits.
struct Hit {
  ActorId actor;
  ActorId other;
};
REPRISE_NAMED(Hit, "hit", actor, other)

}  // namespace reprise
