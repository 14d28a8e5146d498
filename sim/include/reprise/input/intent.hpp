#pragma once

#include <cstdint>

#include "reprise/input/input.hpp"
#include "reprise/math/vector.hpp"

namespace reprise {

/// The bits of `MoveIntent::buttons`. `game0` to `game7` are the game's own to set.
enum class Button : std::uint8_t {
  jump,
  crouch,
  sprint,
  fire,
  alt_fire,
  aim,
  interact,
  reload,
  game0,
  game1,
  game2,
  game3,
  game4,
  game5,
  game6,
  game7,
};

/// What a controller wants of its pawn. It is all that a pawn knows of who drives it.
struct MoveIntent {
  Vec2 move;  ///< +y forward, +x right
  Angle yaw;
  Angle pitch;
  std::uint16_t buttons = 0;

  constexpr bool has(Button button) const { return (buttons & bit(button)) != 0; }
  constexpr void set(Button button, bool down = true) {
    buttons = static_cast<std::uint16_t>(down ? buttons | bit(button) : buttons & ~bit(button));
  }
  /// `move` along the ground in the world, at most 1 long. Pitch plays no part.
  Vec3 world_direction() const;

  friend constexpr bool operator==(const MoveIntent&, const MoveIntent&) = default;

 private:
  static constexpr unsigned bit(Button button) { return 1U << static_cast<unsigned>(button); }
};

/// The actions that the stock source copies to the standard buttons, where the table has them.
namespace actions {
inline constexpr Action jump{"jump"};
inline constexpr Action crouch{"crouch"};
inline constexpr Action sprint{"sprint"};
inline constexpr Action fire{"fire"};
inline constexpr Action alt_fire{"alt-fire"};
inline constexpr Action aim{"aim"};
inline constexpr Action interact{"interact"};
inline constexpr Action reload{"reload"};
}  // namespace actions

}  // namespace reprise
