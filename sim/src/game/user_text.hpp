#pragma once

// A User as it is recorded, in the grammar of commands:
// `id=ada team=1 loadout=[{name=weapon value=bow}]`.

#include <string>

#include "reprise/users.hpp"

namespace reprise {

/// Empty for a User that says nothing.
std::string spell_user(const User& user);
/// Rejects wrong text.
User read_user(std::string_view text);

}  // namespace reprise
