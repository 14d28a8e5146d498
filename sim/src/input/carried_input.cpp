#include "input/carried_input.hpp"

#include <algorithm>
#include <bit>

namespace reprise::detail {

std::optional<PressQueue> space_presses(const StandardButtons& buttons, const SeatActions& seat,
                                        const std::optional<PressQueue>& queue,
                                        MoveIntent& intent) {
  PressQueue next;
  bool needed = false;
  for (std::size_t button = 0; button < StandardButtons::count; ++button) {
    const std::uint64_t action = buttons.action_of(button);
    const bool held = (seat.held() & action) != 0;
    bool down = held;
    if ((seat.pressed() & action) != 0 || (action != 0 && queue && queue->waiting[button] != 0)) {
      const auto index = static_cast<std::size_t>(std::countr_zero(action));
      const int presses = seat.presses(index);
      // With no queue the button followed its key, whose edges tell where it began this tick.
      const bool was_down = queue ? ((queue->down >> button) & 1U) != 0
                                  : seat.releases(index) + (held ? 1 : 0) > presses;
      const int owed =
          std::min(presses + (queue ? queue->waiting[button] : 0), PressQueue::longest);
      down = !was_down;
      next.waiting[button] = static_cast<std::uint8_t>(down ? owed - 1 : owed);
      intent.set(static_cast<Button>(button), down);
      needed = needed || next.waiting[button] != 0 || down != held;
    }
    next.down |= static_cast<std::uint8_t>(static_cast<unsigned>(down) << button);
  }
  return needed ? std::optional(next) : std::nullopt;
}

std::uint64_t to_bits(const SwallowedActions& swallowed, const Bindings& bindings) {
  std::uint64_t bits = 0;
  for (const Name action : swallowed.actions) {
    if (const int index = bindings.find(action); index >= 0) {
      bits |= std::uint64_t{1} << index;
    }
  }
  return bits;
}

SwallowedActions to_swallowed(std::uint64_t bits, const Bindings& bindings) {
  SwallowedActions swallowed;
  for (; bits != 0; bits &= bits - 1) {
    swallowed.actions.push_back(
        bindings.actions()[static_cast<std::size_t>(std::countr_zero(bits))].id);
  }
  std::ranges::sort(swallowed.actions);
  return swallowed;
}

}  // namespace reprise::detail
