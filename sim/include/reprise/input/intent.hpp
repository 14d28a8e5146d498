#pragma once

#include <array>
#include <cstdint>

#include "reprise/input/seat_input.hpp"
#include "reprise/math/vector.hpp"

namespace reprise {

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

/// Turns `move`, `look` and the standard buttons into aim and intent, and takes no edge. It needs
/// no world, so a client predicts with the very code that the server runs.
class StockSteering {
 public:
  static constexpr Fixed look_degrees_per_second = 143;

  /// Fails if the table lacks `move` or `look`. `table_name` is for that message.
  StockSteering(const Bindings& bindings, std::string_view table_name, int tick_rate);

  void steer(const Input& input, ControlRotation& aim, MoveIntent& intent) const;

 private:
  struct Axes {
    std::array<std::size_t, 4> left_right_up_down{};
    std::uint64_t mask = 0;

    Vec2 read(const SeatActions& seat) const;
  };
  static Axes find_axes(const Bindings& bindings, std::string_view table_name,
                        std::string_view action);

  Axes move_;
  Axes look_;
  std::array<std::uint64_t, 8> button_masks_{};
  Angle look_per_tick_;
};

}  // namespace reprise
