#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "reprise/input/bindings.hpp"
#include "reprise/math/vector.hpp"

namespace reprise {

class SeatActions;
namespace detail {
class PlayerInput;
}  // namespace detail

/// Where a controller looks.
struct ControlRotation {
  static constexpr Angle pitch_limit = 80_deg;

  Angle yaw;
  Angle pitch;

  friend constexpr bool operator==(ControlRotation, ControlRotation) = default;
};

/// One player controller's view of its seat, for one tick. Nothing else can query actions.
/// Asking for an action that the binding table lacks is an error.
class Input {
 public:
  /// The engine makes these.
  explicit Input(const SeatActions& seat) : seat_(&seat) {}

  /// 0 or 1 for a digital action.
  Fixed value(Action action) const;
  bool held(Action action) const { return value(action) != 0; }
  /// Held, or pressed at some point of this tick. Takes no edge.
  bool active(Action action) const;
  /// Takes one of this tick's presses, if this controller has one left.
  bool pressed(Action action);
  /// Takes one of this tick's releases, if this controller has one left.
  bool released(Action action);
  /// Makes an action read as at rest for this controller, and keeps it from the pawn, from now
  /// until it is released: the click that respawns need not also shoot. Engine rules 1 ignore this.
  void swallow(Action action);
  /// A two-axis action such as "move", from `move-left`, `move-right`, `move-up` and `move-down`.
  /// Up is negative, as on a screen.
  Vec2 axes(std::string_view action) const;
  /// `aim` after this tick's `look` and `aim` events.
  ControlRotation turned(ControlRotation aim) const;

 private:
  friend class StockSteering;
  friend detail::PlayerInput;
  using Counts = std::array<std::uint16_t, Bindings::max_actions>;
  struct Taken {
    Counts presses{};
    Counts releases{};
  };

  std::size_t index_of(const Action& action) const;
  Fixed value_at(std::size_t index) const;
  bool is_swallowed(std::size_t index) const { return ((swallowed_ >> index) & 1U) != 0; }
  bool take(Counts Taken::* edges, std::size_t index, int armed);

  const SeatActions* seat_;
  std::uint64_t swallowed_ = 0;  ///< on this tick, as a bit for each action
  bool may_swallow_ = false;
  std::optional<Taken> taken_;
};

}  // namespace reprise
