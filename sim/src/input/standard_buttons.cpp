#include "input/standard_buttons.hpp"

#include "reprise/input/intent.hpp"

namespace reprise::detail {

StandardButtons::StandardButtons(const Bindings& bindings) {
  constexpr Action in_button_order[count] = {actions::jump,     actions::crouch,   actions::sprint,
                                             actions::fire,     actions::alt_fire, actions::aim,
                                             actions::interact, actions::reload};
  for (std::size_t button = 0; button < count; ++button) {
    if (const int action = bindings.find(in_button_order[button].id); action >= 0) {
      actions_[button] = std::uint64_t{1} << action;
      all_ |= actions_[button];
    }
  }
}

std::uint8_t StandardButtons::of(std::uint64_t actions) const {
  unsigned buttons = 0;
  for (std::size_t button = 0; button < count; ++button) {
    buttons |= static_cast<unsigned>((actions & actions_[button]) != 0) << button;
  }
  return static_cast<std::uint8_t>(buttons);
}

}  // namespace reprise::detail
