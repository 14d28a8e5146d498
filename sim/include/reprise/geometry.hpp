#pragma once

// Shapes that turn, platforms that move, and slopes. A game that uses one of these components in
// its code lists it with `Game::components`. A level file needs no such thing.

#include "reprise/gameplay/components.hpp"

namespace reprise {

class World;

/// Makes an actor's `Collider` turn with it, about its position, and gives it a third angle. Write
/// this and the next two with `World::set`.
struct Roll {
  Angle angle;  ///< to the left, about the way that it faces, before its pitch and yaw
};
REPRISE_COMPONENT(Roll, angle)
REPRISE_REPLICATE(Roll, angle)
template <>
inline constexpr bool detail::shapes_actor<Roll> = true;

/// Makes an actor's `Collider` a convex hull, which turns with it. With no points, the hull is the
/// collider's box.
struct Hull {
  static constexpr Fixed max_extent = 1024;

  List<Vec3, 16> points{};  ///< from `Collider::offset`; not all in one plane
  Text<32> surface{};       ///< for `RayHit::surface`
};
REPRISE_COMPONENT(Hull, points, surface)
REPRISE_REPLICATE(Hull, points, surface)
template <>
inline constexpr bool detail::shapes_actor<Hull> = true;

/// Adds shapes to an actor's `Collider`. All turn with it, and lie within `Hull::max_extent`.
struct Compound {
  struct Piece {
    Shape shape{};
    Vec3 offset{};  ///< from the actor's position
    Angle yaw{};
    Angle pitch{};
    Angle roll{};

    friend bool operator==(const Piece&, const Piece&) = default;
  };

  List<Piece, 8> pieces;
};
REPRISE_STRUCT(Compound::Piece, shape, offset, yaw, pitch, roll)
REPRISE_COMPONENT(Compound, pieces)
REPRISE_REPLICATE(Compound, pieces)
template <>
inline constexpr bool detail::shapes_actor<Compound> = true;

/// The unit vectors of an actor's own frame.
struct Facing {
  Vec3 right;
  Vec3 up;
  Vec3 forward;
};
Facing facing_of(const World& world, ActorId actor);

/// Moves an actor there and back for ever, and turns it, as each tick begins. Every client can
/// predict that.
struct Platform {
  Vec3 travel{};
  Fixed seconds = 3;            ///< for each way
  Fixed wait = 1;               ///< seconds at each end, and before it first sets out
  Fixed degrees_per_second{};   ///< of yaw
  std::optional<Tick> began{};  ///< the engine writes it
};
REPRISE_COMPONENT(Platform, travel, seconds, wait, degrees_per_second, began)
REPRISE_REPLICATE(Platform, travel, seconds, wait, degrees_per_second, began)

/// On a character: the steepest that it can walk up or stand on, from 10 to 80 degrees.
struct SlopeLimit {
  Angle steepest = 45_deg;
};
REPRISE_COMPONENT(SlopeLimit, steepest)
REPRISE_REPLICATE_TO_OWNER(SlopeLimit, steepest)

/// Moves an actor through one tick as `move_characters` does under engine rules 2, among all that
/// blocks its collider. It is for a `Game::pawn_step`.
void step_character(const World& world, ActorId actor, Vec3& feet, Character& character,
                    const CharacterTuning& tuning, const MoveIntent& intent);

}  // namespace reprise
