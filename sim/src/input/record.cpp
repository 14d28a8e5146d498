#include "reprise/input/record.hpp"

#include "text/utf8.hpp"

namespace reprise {
namespace {

constexpr Fixed largest_value = INT16_MAX;

InputEvent on_control(InputEvent::Verb verb, Control control, Fixed value = 0) {
  return {verb, static_cast<std::uint32_t>(control), static_cast<std::int32_t>(value.raw()), 0};
}

std::int32_t raw_within(Fixed value, Fixed low) {
  return static_cast<std::int32_t>(clamp(value, low, largest_value).raw());
}

bool fits_angle(std::int32_t steps) { return steps >= INT16_MIN && steps <= INT16_MAX; }

}  // namespace

InputEvent InputEvent::down(Control control) { return on_control(Verb::down, control); }

InputEvent InputEvent::up(Control control) { return on_control(Verb::up, control); }

InputEvent InputEvent::repeat(Control control) { return on_control(Verb::repeat, control); }

InputEvent InputEvent::axis(Control control, Fixed value) {
  return on_control(Verb::axis, control, clamp(value, -1, 1));
}

InputEvent InputEvent::set(Name action, Fixed value) {
  return {Verb::set, action.hash, raw_within(value, -largest_value), 0};
}

InputEvent InputEvent::look(Angle yaw, Angle pitch) {
  return {Verb::look, 0, yaw.steps(), pitch.steps()};
}

InputEvent InputEvent::aim(Angle yaw, Angle pitch) {
  return {Verb::aim, 0, yaw.steps(), pitch.steps()};
}

InputEvent InputEvent::release() { return {}; }

InputEvent InputEvent::rewind(Fixed ticks) { return {Verb::rewind, 0, raw_within(ticks, 0), 0}; }

InputEvent InputEvent::repeat_axis(Control control, Fixed value) {
  return on_control(Verb::repeat_axis, control, clamp(value, -1, 1));
}

InputEvent InputEvent::repeat_set(Name action, Fixed value) {
  return {Verb::repeat_set, action.hash, raw_within(value, -largest_value), 0};
}

bool is_valid(const InputEvent& event) {
  using Verb = InputEvent::Verb;
  const Fixed value = Fixed::from_raw(event.x);
  switch (event.verb) {
    case Verb::down:
    case Verb::up:
    case Verb::repeat:
      return event.target >= axis_count && event.target < control_names().size() && event.x == 0 &&
             event.y == 0;
    case Verb::axis:
    case Verb::repeat_axis:
      return event.target < axis_count && abs(value) <= 1 && event.y == 0;
    case Verb::set:
    case Verb::repeat_set:
      return abs(value) <= largest_value && event.y == 0;
    case Verb::look:
    case Verb::aim:
      return event.target == 0 && fits_angle(event.x) && fits_angle(event.y);
    case Verb::release:
      return event == InputEvent::release();
    case Verb::rewind:
      return event == InputEvent::rewind(value);
  }
  return false;
}

std::string name_problem(std::string_view name) {
  if (name.empty()) {
    return "a name cannot be empty";
  }
  if (name.size() > max_name_bytes) {
    return "a name is at most " + std::to_string(max_name_bytes) + " bytes long";
  }
  while (!name.empty()) {
    const std::size_t size = utf8_character_size(name);
    if (size == 0) {
      return "a name must be valid UTF-8";
    }
    if (disturbs_line(name.substr(0, size))) {
      return "a name cannot hold control characters";
    }
    name.remove_prefix(size);
  }
  return {};
}

}  // namespace reprise
