#pragma once

// What a player controller's input carries from one tick to the next, from engine rules 2 on. Both
// are sent to the player, whose client predicts with the functions here.

#include <optional>

#include "input/seat_actions.hpp"
#include "input/standard_buttons.hpp"
#include "reprise/input/intent.hpp"
#include "reprise/state/declare.hpp"

namespace reprise::detail {

/// A pawn sees only whether a button is down, so it can tell two presses apart only if a tick lies
/// between them. Those that come closer wait here. There is none while buttons just follow keys.
struct PressQueue {
  /// Of one button. More are no hand's, and would go on long after the keys were still.
  static constexpr int longest = 8;

  std::array<std::uint8_t, StandardButtons::count> waiting{};
  std::uint8_t down = 0;  ///< the buttons that the pawn was given on the last tick

  friend bool operator==(const PressQueue&, const PressQueue&) = default;
};
REPRISE_NAMED(PressQueue, "engine:presses", waiting, down)
REPRISE_REPLICATE_TO_OWNER(PressQueue, waiting, down)

/// Rewrites the standard buttons of a stock intent so that each press is a rise of its own, and
/// gives the queue for the next tick.
std::optional<PressQueue> space_presses(const StandardButtons& buttons, const SeatActions& seat,
                                        const std::optional<PressQueue>& queue, MoveIntent& intent);

/// The actions that `Input::swallow` holds back. There is none while it holds nothing back.
struct SwallowedActions {
  List<Name, Bindings::max_actions> actions;  ///< sorted, so that the bindings' order is no matter
};
REPRISE_NAMED(SwallowedActions, "engine:swallowed", actions)
REPRISE_REPLICATE_TO_OWNER(SwallowedActions, actions)

/// Between names and a bit for each index.
std::uint64_t to_bits(const SwallowedActions& swallowed, const Bindings& bindings);
SwallowedActions to_swallowed(std::uint64_t bits, const Bindings& bindings);

}  // namespace reprise::detail
