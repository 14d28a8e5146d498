#pragma once

#include <string>

#include "json/json_value.hpp"

namespace reprise {

/// The text of `{"command": "Move", "fields": {"units": [4, 5]}}`, yet to be checked.
/// Rejects JSON of another shape.
std::string command_of(const JsonValue& json);

}  // namespace reprise
