#include "reprise/input/bindings.hpp"

#include <algorithm>

#include "text/words.hpp"

namespace reprise {
namespace {

struct TouchLayout {
  std::string_view name;
  std::array<std::string_view, 2> sticks;
  std::array<std::string_view, 6> buttons;
};

constexpr TouchLayout touch_layouts[] = {
    {"dual-vertical", {}, {"p1-up", "p1-down", "p2-up", "p2-down"}},
    {"dpad-4", {}, {"up", "down", "left", "right"}},
    {"dpad-4-two-buttons", {}, {"up", "down", "left", "right", "a", "b"}},
    {"dual-stick", {"move", "look"}, {}},
    {"dual-stick-two-buttons", {"move", "look"}, {"a", "b"}},
};

const TouchLayout& find_touch_layout(std::string_view name) {
  std::vector<std::string_view> names;
  for (const TouchLayout& layout : touch_layouts) {
    if (layout.name == name) {
      return layout;
    }
    names.push_back(layout.name);
  }
  reject(unknown_word("touch layout", name, names));
}

/// An action's name is one word of an input script.
bool is_action_name(std::string_view name) {
  constexpr std::size_t longest = 64;
  return !name.empty() && name.size() <= longest && std::ranges::all_of(name, [](char letter) {
    return letter > ' ' && letter <= '~' && letter != '#' && letter != '"';
  });
}

}  // namespace

Bindings& Bindings::digital(Action action, std::initializer_list<std::string_view> controls) {
  bind_named(declare(action, Resolution::digital), controls);
  return *this;
}

Bindings& Bindings::analog(Action action, std::initializer_list<std::string_view> controls) {
  bind_named(declare(action, Resolution::analog), controls);
  return *this;
}

void Bindings::bind(std::size_t action, Control control, Travel travel) {
  if (action >= actions_.size() || static_cast<std::size_t>(control) >= control_names().size()) {
    reject("a binding names an action or a control that does not exist");
  }
  bindings_.push_back({control, travel, static_cast<std::uint8_t>(action)});
  earlier_binding_.push_back(last_binding_[action]);
  last_binding_[action] = static_cast<std::uint32_t>(bindings_.size());
  actions_of_[static_cast<std::size_t>(control)] |= std::uint64_t{1} << action;
}

Bindings& Bindings::move_and_look() {
  return analog(Action("move-up"), {"KeyW", "ArrowUp", "LeftStickY-"})
      .analog(Action("move-down"), {"KeyS", "ArrowDown", "LeftStickY+"})
      .analog(Action("move-left"), {"KeyA", "ArrowLeft", "LeftStickX-"})
      .analog(Action("move-right"), {"KeyD", "ArrowRight", "LeftStickX+"})
      .analog(Action("look-up"), {"RightStickY-"})
      .analog(Action("look-down"), {"RightStickY+"})
      .analog(Action("look-left"), {"RightStickX-"})
      .analog(Action("look-right"), {"RightStickX+"});
}

Bindings& Bindings::touch_layout(std::string_view layout) {
  const TouchLayout& found = find_touch_layout(layout);
  touch_layout_ = layout;
  const auto offer = [this](std::string_view name, Resolution resolution) {
    if (!name.empty() && find(Name(name)) < 0) {
      declare(Action(name), resolution);
    }
  };
  for (const std::string_view stick : found.sticks) {
    for (const char* direction : {"-up", "-down", "-left", "-right"}) {
      offer(stick.empty() ? "" : std::string(stick) + direction, Resolution::analog);
    }
  }
  for (const std::string_view button : found.buttons) {
    offer(button, Resolution::digital);
  }
  for (const std::string_view button : {"confirm", "back", "pause", "mute"}) {
    offer(button, Resolution::digital);
  }
  return *this;
}

std::size_t Bindings::declare(Action action, Resolution resolution) {
  if (const int index = find(action.id); index >= 0) {
    ActionInfo& known = actions_[static_cast<std::size_t>(index)];
    if (known.name != action.name) {
      reject("the actions " + in_quotes(known.name) + " and " + in_quotes(action.name) +
             " have one hash: rename one");
    }
    known.resolution = resolution;
    return static_cast<std::size_t>(index);
  }
  if (!is_action_name(action.name)) {
    reject("an action's name is one ASCII word of up to 64 letters, not " + in_quotes(action.name));
  }
  if (actions_.size() == max_actions) {
    reject("a binding table has at most " + std::to_string(max_actions) + " actions");
  }
  actions_.push_back({std::string(action.name), action.id, resolution});
  std::size_t at = action.id.hash;
  while (index_[at % index_.size()] != 0) {
    ++at;
  }
  index_[at % index_.size()] = static_cast<std::uint8_t>(actions_.size());
  return actions_.size() - 1;
}

void Bindings::bind_named(std::size_t action, std::initializer_list<std::string_view> controls) {
  for (std::string_view name : controls) {
    Travel travel = Travel::whole;
    if (name.ends_with('+') || name.ends_with('-')) {
      travel = name.ends_with('+') ? Travel::positive : Travel::negative;
      name.remove_suffix(1);
    }
    bind(action, control(name), travel);
  }
}

}  // namespace reprise
