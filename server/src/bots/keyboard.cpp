#include "bots/keyboard.hpp"

#include "json/json_writer.hpp"

namespace reprise {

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

std::vector<std::string> controls_of(const Bindings& bindings, std::size_t action) {
  std::vector<std::string> names;
  for (const Binding& binding : bindings.bindings()) {
    if (binding.action == action) {
      std::string& name = names.emplace_back(name_of(binding.control));
      if (binding.travel != Travel::whole) {
        name += binding.travel == Travel::positive ? '+' : '-';
      }
    }
  }
  return names;
}

void write_actions(JsonWriter& json, const Bindings& bindings) {
  json.begin_array();
  for (std::size_t index = 0; const ActionInfo& action : bindings.actions()) {
    json.begin_object().field("name", action.name);
    json.field("analog", action.resolution == Resolution::analog).key("controls").begin_array();
    for (const std::string& name : controls_of(bindings, index++)) {
      json.value(name);
    }
    json.end_array().end_object();
  }
  json.end_array();
}

}  // namespace reprise
