#pragma once

#include <span>

#include "reprise/collision/shapes.hpp"
#include "reprise/input/intent.hpp"

namespace reprise {

/// How a character moves, in metres and seconds.
struct CharacterTuning {
  Fixed radius = 0.4_fx;
  Fixed height = 1.8_fx;
  Fixed walk_speed = 4;
  Fixed sprint_speed = 7;
  Fixed crouch_speed = 2;
  Fixed acceleration = 40;
  Fixed air_acceleration = 8;
  Fixed gravity = 19.62_fx;
  Fixed jump_speed = 6.5_fx;
  Fixed grace = 0.12_fx;  ///< a jump still counts so long before landing or after leaving an edge
  Fixed step_height = 0.4_fx;
};

/// What the mover carries from tick to tick, beside the position of the feet.
struct Character {
  Vec3 velocity;
  ActorId blocker;               ///< what it last pushed against
  std::uint8_t ledge_ticks = 0;  ///< grace left since leaving the ground
  std::uint8_t jump_ticks = 0;   ///< grace left since jump was pressed
  bool grounded = false;
  bool jump_held = false;
};

/// Moves a character through one tick. It needs no world, and is the very code that
/// `move_characters` runs under engine rules 1. `step_character` is that of later rules.
///
/// `obstacles` are the bodies that block this character, in spawn order. Those out of reach make
/// no difference, so all of them may be given. The character and each round obstacle count as
/// upright cylinders, which stand firmly on edges and on each other.
void move_character(Vec3& feet, Character& character, const CharacterTuning& tuning,
                    const MoveIntent& intent, std::span<const Body> obstacles, int tick_rate);

}  // namespace reprise
