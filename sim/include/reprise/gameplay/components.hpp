#pragma once

// The engine's own state that games and clients read.

#include "reprise/camera/camera.hpp"
#include "reprise/collision/mover.hpp"
#include "reprise/input/intent.hpp"
#include "reprise/input/record.hpp"
#include "reprise/state/declare.hpp"

namespace reprise {

namespace detail {
/// True for a component that gives an actor's `Collider` another shape.
template <class T>
inline constexpr bool shapes_actor = false;
}  // namespace detail

/// The mode sets it. A match ends at `over`.
enum class Phase : std::uint8_t { waiting, playing, over };
REPRISE_ENUM(Phase, waiting, playing, over)

/// The one row that says where the match stands.
struct MatchState {
  Phase phase = Phase::waiting;
  Name level;
  Tick phase_began = 0;
  Tick deadline = 0;  ///< what `World::show_countdown` set, or 0
};
REPRISE_COMPONENT(MatchState, phase, level, phase_began, deadline)
REPRISE_REPLICATE(MatchState, phase, level, phase_began, deadline)

/// Every actor and controller has one.
struct Entity {
  Name type;  ///< its class
};
REPRISE_COMPONENT(Entity, type)
REPRISE_REPLICATE(Entity, type)

/// Every actor has one. Write it with `World::set` or `World::move`, which the broad phase follows.
struct Transform {
  Vec3 position;
  Angle yaw;
  Angle pitch;
};
REPRISE_COMPONENT(Transform, position, yaw, pitch)
REPRISE_REPLICATE(Transform, position, yaw, pitch)

/// How a client draws an actor's collider. Without one, it picks a colour itself.
struct Appearance {
  std::uint32_t colour = 0xFFFFFF;  ///< 0xRRGGBB
  bool hidden = false;
};
REPRISE_COMPONENT(Appearance, colour, hidden)
REPRISE_REPLICATE(Appearance, colour, hidden)

/// Words to find an actor by, with `World::by_tag`.
struct Tags {
  List<Text<24>, 4> names;
};
REPRISE_COMPONENT(Tags, names)

/// On a pawn, from its first possession on. The engine writes it.
struct Possession {
  ControllerId controller;
};
REPRISE_COMPONENT(Possession, controller)
REPRISE_REPLICATE(Possession, controller)

/// Every controller has one. The engine writes `pawn`, `view_target` and `away`, and gives the
/// first `seat`.
struct Controller {
  ActorId pawn;
  ActorId view_target;
  SeatId seat = no_seat;  ///< `no_seat` for an AI
  bool accepts_input = true;
  bool away = false;  ///< its player has dropped, and may come back
};
REPRISE_COMPONENT(Controller, pawn, view_target, seat, accepts_input, away)
REPRISE_REPLICATE(Controller, pawn, view_target, seat, accepts_input, away)

/// Every controller has one: where it looks, and what it wants of its pawn. The intent's yaw and
/// pitch follow the aim.
struct Steer {
  ControlRotation aim;
  MoveIntent intent;
};
REPRISE_STRUCT(ControlRotation, yaw, pitch)
REPRISE_COMPONENT(MoveIntent, move, yaw, pitch, buttons)
REPRISE_COMPONENT(Steer, aim, intent)
REPRISE_REPLICATE_TO_OWNER(Steer, aim)

/// On the controller of each player, human or AI. A game adds its own components beside it.
struct PlayerState {
  Text<max_name_bytes> name;
  std::uint32_t index = 0;  ///< the lowest that was free, kept across levels; the engine writes it
  std::int32_t score = 0;
  bool won = false;
  bool forfeited = false;
};
REPRISE_COMPONENT(PlayerState, name, index, score, won, forfeited)
REPRISE_REPLICATE(PlayerState, name, index, score, won, forfeited)

/// On an actor that queries can see as it was: where it stood at the end of recent ticks.
/// It is in snapshots but not in the hash, which covered those ticks already.
struct PositionHistory {
  static constexpr std::size_t samples = 16;

  std::array<std::int32_t, 3 * samples> ring{};  ///< raw x, y, z of each sample
  bool filled = false;
};
REPRISE_COMPONENT(PositionHistory, ring, filled)

REPRISE_STRUCT(Shape, core, radius)
REPRISE_COMPONENT(Collider, shape, offset, channel, blocks, overlaps, reports_hits)
REPRISE_REPLICATE(Collider, shape, offset, channel, blocks, overlaps)

REPRISE_COMPONENT(Character, velocity, blocker, ledge_ticks, jump_ticks, grounded, jump_held)
REPRISE_REPLICATE_TO_OWNER(Character, velocity, ledge_ticks, jump_ticks, grounded, jump_held)

REPRISE_COMPONENT(CharacterTuning, radius, height, walk_speed, sprint_speed, crouch_speed,
                  acceleration, air_acceleration, gravity, jump_speed, grace, step_height)
REPRISE_REPLICATE_TO_OWNER(CharacterTuning, radius, height, walk_speed, sprint_speed, crouch_speed,
                           acceleration, air_acceleration, gravity, jump_speed, grace, step_height)

REPRISE_ENUM(Steering, aim, facing, fixed)
REPRISE_STRUCT(Shot, priority, steering, follows, target, pivot, distance, yaw, pitch,
               field_of_view, damping, blend, blocked_by)
REPRISE_COMPONENT(CameraChannel, shots)
REPRISE_REPLICATE(CameraChannel, shots)

}  // namespace reprise
