#pragma once

#include <array>
#include <cstdint>

#include "input/seat_actions.hpp"
#include "input/standard_buttons.hpp"
#include "reprise/input/intent.hpp"

namespace reprise {

/// Turns `move`, `look` and the standard buttons into aim and intent, and takes no edge.
class StockSteering {
 public:
  static constexpr Fixed look_degrees_per_second = 143;

  /// If the table lacks `move` or `look`, that reads as at rest.
  StockSteering(const Bindings& bindings, int tick_rate);

  /// `move` or `look`, if the table lacks it; otherwise empty.
  std::string_view lacked_action() const;

  void steer(const Input& input, ControlRotation& aim, MoveIntent& intent) const;
  /// The part of `steer` that gives `MoveIntent::move`.
  Vec2 move_of(const SeatActions& seat) const;

 private:
  struct Axes {
    std::array<std::size_t, 4> left_right_up_down{};
    std::uint64_t mask = 0;

    Vec2 read(const SeatActions& seat) const;
  };
  [[gnu::noinline]] SeatActions::Motion motion_of(const SeatActions& seat) const;
  static Axes find_axes(const Bindings& bindings, std::string_view action);

  Axes move_;
  Axes look_;
  detail::StandardButtons buttons_;
  Angle look_per_tick_;
};

}  // namespace reprise
