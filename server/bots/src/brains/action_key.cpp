#include "brains/action_key.hpp"

namespace reprise {

bool is_menu_action(std::string_view action) {
  return action == "confirm" || action == "back" || action == "pause" || action == "mute";
}

ActionKey::ActionKey(const Bindings& bindings, std::string_view action) {
  const int index = bindings.find(Name(action));
  if (index < 0) {
    return;
  }
  action_ = Name(action);
  for (const Binding& binding : bindings.bindings()) {
    if (binding.action == index && !is_axis(binding.control)) {
      key_ = binding.control;
      break;
    }
  }
}

void ActionKey::hold(bool down, Decision& decision) {
  if (down == held_ || !exists()) {
    return;
  }
  held_ = down;
  if (key_) {
    decision.events.push_back(down ? InputEvent::down(*key_) : InputEvent::up(*key_));
  } else {
    decision.events.push_back(InputEvent::set(action_, down ? 1 : 0));
  }
}

}  // namespace reprise
