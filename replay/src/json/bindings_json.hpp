#pragma once

#include <string>
#include <vector>

#include "json/json_writer.hpp"
#include "reprise/input/bindings.hpp"

namespace reprise {

/// What is bound to an action, as a game spells it: "KeyW", "LeftStickY-".
std::vector<std::string> controls_of(const Bindings& bindings, std::size_t action);
/// `[{"name", "analog", "controls"}]`
void write_actions(JsonWriter& json, const Bindings& bindings);

}  // namespace reprise
