#pragma once

// A strategy game: the state and the messages that the rules, a brain and a client all share.

#include <reprise/pointing.hpp>
#include <reprise/reprise.hpp>

namespace skirmish {

using namespace reprise;

inline constexpr int max_units = 200;  ///< for each player
inline constexpr int edge = 48;        ///< metres from the middle of the field to each side

/// Even seats play against odd ones.
constexpr int team_of(SeatId seat) { return seat % 2; }

/// Beside each player's state. The page groups players by a field of this name.
struct Side {
  std::int32_t team = 0;
};
REPRISE_COMPONENT(Side, team)
REPRISE_REPLICATE(Side, team)

struct Unit {
  SeatId commander = no_seat;
};
REPRISE_COMPONENT(Unit, commander)
REPRISE_REPLICATE(Unit, commander)

struct Health {
  std::int32_t points = 0;
};
REPRISE_COMPONENT(Health, points)
REPRISE_REPLICATE(Health, points)

/// A unit's last order. Only its team is sent it.
struct Task {
  Pointing target;
  Vec3 slot;  ///< its place in the formation around the target
};
REPRISE_COMPONENT(Task, target, slot)
REPRISE_REPLICATE(Task, target)

/// Attack the target's actor if it is an enemy, or else go to its point.
struct Order {
  List<ActorId, max_units> units;
  Pointing target;
};
REPRISE_COMMAND(Order, units, target)

struct Strike {
  ActorId attacker;
  ActorId victim;
};
REPRISE_EVENT(Strike, attacker, victim)

/// It names no attacker, who may be in the fog.
struct UnderAttack {
  std::int32_t team = 0;
  Vec3 where;
};
REPRISE_EVENT(UnderAttack, team, where)

struct UnitLost {
  SeatId commander = no_seat;
  ActorId unit;
};
REPRISE_EVENT(UnitLost, commander, unit)

Game game();

}  // namespace skirmish
