#pragma once

// The state that only the engine reads. It is declared like a game's, so it is hashed, saved and
// explained in the same way.

#include "input/seat_actions.hpp"
#include "reprise/gameplay/components.hpp"

namespace reprise {

REPRISE_COMPONENT(HeldControls, buttons, axes)
REPRISE_COMPONENT(HeldActions, entries)
REPRISE_STRUCT(HeldActions::Entry, action, value)

namespace detail {

/// None for an AI, or for no controller.
inline std::optional<SeatId> seat_of(const Controller* controller) {
  return controller == nullptr || controller->seat == no_seat ? std::nullopt
                                                              : std::optional(controller->seat);
}

struct Clock {
  Tick tick = 0;
  std::uint32_t last_entity = 0;
  std::uint32_t last_timer = 0;
  std::uint32_t released = 0;
};
REPRISE_COMPONENT(Clock, tick, last_entity, last_timer, released)

/// A taken seat.
struct Seat {
  Text<max_name_bytes> name;
  Fixed lag;
  bool forfeited = false;
  bool away = false;
};
REPRISE_COMPONENT(Seat, name, lag, forfeited, away)

/// What it carries lies under the same key in its event's own table.
struct Timer {
  static constexpr Tick ended = 0;

  Tick due = ended;
  Tick period = 0;
};
REPRISE_COMPONENT(Timer, due, period)

/// Two actors that touched at the last report. `first` spawned first.
struct Contact {
  ActorId first;
  ActorId second;
  bool blocking = false;

  friend constexpr auto operator<=>(const Contact&, const Contact&) = default;
};
REPRISE_COMPONENT(Contact, first, second, blocking)

/// How an actor with a `PositionHistory` was until a recent tick, on which it changed its shape or
/// jumped to another place.
struct Alteration {
  ActorId actor;
  Tick tick = 0;
  Collider collider;
  Angle yaw;
  Angle pitch;
  Angle roll;
  bool teleported = false;
};
REPRISE_NAMED(Alteration, "engine:alteration", actor, tick, collider, yaw, pitch, roll, teleported)

/// On an AI controller, and on a player's once the mode's AI has stood in for it.
struct Autopilot {
  Random random;
  bool engaged = true;
};
REPRISE_COMPONENT(Autopilot, random, engaged)

struct Stream {
  Random random;
};
REPRISE_COMPONENT(Stream, random)

}  // namespace detail
}  // namespace reprise
