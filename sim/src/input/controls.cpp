#include "reprise/input/controls.hpp"

#include "text/words.hpp"

namespace reprise {
namespace {

// clang-format off
constexpr std::string_view all_controls[] = {
    "LeftStickX", "LeftStickY", "RightStickX", "RightStickY", "LeftTrigger", "RightTrigger",
    "Mouse0", "Mouse1", "Mouse2", "Mouse3", "Mouse4", "Gamepad0", "Gamepad1", "Gamepad2",
    "Gamepad3", "Gamepad4", "Gamepad5", "Gamepad6", "Gamepad7", "Gamepad8", "Gamepad9",
    "Gamepad10", "Gamepad11", "Gamepad12", "Gamepad13", "Gamepad14", "Gamepad15", "Gamepad16",
    "KeyA", "KeyB", "KeyC", "KeyD", "KeyE", "KeyF", "KeyG", "KeyH", "KeyI", "KeyJ", "KeyK",
    "KeyL", "KeyM", "KeyN", "KeyO", "KeyP", "KeyQ", "KeyR", "KeyS", "KeyT", "KeyU", "KeyV",
    "KeyW", "KeyX", "KeyY", "KeyZ", "Digit0", "Digit1", "Digit2", "Digit3", "Digit4", "Digit5",
    "Digit6", "Digit7", "Digit8", "Digit9", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight",
    "Space", "Enter", "Escape", "Tab", "Backspace", "ShiftLeft", "ShiftRight", "ControlLeft",
    "ControlRight", "AltLeft", "AltRight", "MetaLeft", "MetaRight", "CapsLock", "ContextMenu",
    "Backquote", "Minus", "Equal", "BracketLeft", "BracketRight", "Backslash", "Semicolon",
    "Quote", "Comma", "Period", "Slash", "IntlBackslash", "IntlRo", "IntlYen", "Insert",
    "Delete", "Home", "End", "PageUp", "PageDown", "PrintScreen", "ScrollLock", "Pause",
    "NumLock", "Numpad0", "Numpad1", "Numpad2", "Numpad3", "Numpad4", "Numpad5", "Numpad6",
    "Numpad7", "Numpad8", "Numpad9", "NumpadAdd", "NumpadSubtract", "NumpadMultiply",
    "NumpadDivide", "NumpadDecimal", "NumpadComma", "NumpadEnter", "NumpadEqual", "F1", "F2",
    "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12", "F13", "F14", "F15", "F16",
    "F17", "F18", "F19", "F20", "F21", "F22", "F23", "F24", "Convert", "NonConvert", "KanaMode",
    "Lang1", "Lang2", "Help",
};
// clang-format on
static_assert(std::size(all_controls) <= 256, "a Control is one byte");

}  // namespace

std::span<const std::string_view> control_names() { return all_controls; }

std::string_view name_of(Control control) {
  const auto index = static_cast<std::size_t>(control);
  return index < std::size(all_controls) ? all_controls[index] : "Unknown";
}

std::optional<Control> find_control(std::string_view name) {
  for (std::size_t i = 0; i < std::size(all_controls); ++i) {
    if (same_word(all_controls[i], name)) {
      return static_cast<Control>(i);
    }
  }
  return std::nullopt;
}

Control control(std::string_view name) {
  if (const std::optional<Control> found = find_control(name)) {
    return *found;
  }
  // People write a key as its cap reads, and "W" is nearer to "F1" than to "KeyW".
  for (const char* prefix : {"Key", "Digit", "Arrow"}) {
    if (const std::optional<Control> meant = find_control(prefix + std::string(name))) {
      const std::string_view only[] = {name_of(*meant)};
      reject(unknown_word("control", name, only));
    }
  }
  reject(unknown_word("control", name, all_controls));
}

}  // namespace reprise
