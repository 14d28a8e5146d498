#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "reprise/math/fixed.hpp"

namespace reprise {

/// A key, a mouse button, or a gamepad's button or axis: an index into `control_names`.
/// The numbers are stored in files and sent by clients, so the list only grows at its end.
enum class Control : std::uint8_t {};

/// The first controls are the axes: LeftStickX, LeftStickY, RightStickX, RightStickY,
/// LeftTrigger and RightTrigger. Sticks report up and left as negative.
inline constexpr int axis_count = 6;
constexpr bool is_axis(Control control) { return static_cast<int>(control) < axis_count; }

/// Axes; Mouse0 to Mouse4; Gamepad0 to Gamepad16, in the W3C standard mapping; then keys by
/// their KeyboardEvent.code.
std::span<const std::string_view> control_names();
/// As `control_names` spells it.
std::string_view name_of(Control control);
/// In any letter case.
std::optional<Control> find_control(std::string_view name);
/// As `find_control`, but rejects an unknown name and gives the nearest.
Control control(std::string_view name);

/// A device's 16-bit stick reading as -1 to 1. Zero stays zero, and the signs are symmetric.
constexpr Fixed stick_value(std::int16_t reading) { return max(Fixed(reading) / INT16_MAX, -1); }

}  // namespace reprise
