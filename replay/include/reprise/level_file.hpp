#pragma once

#include <string>
#include <string_view>

#include "reprise/setup.hpp"

namespace reprise {

/// Reads a TOML level, for `Game::level` or `MatchSetup::levels`. One with no `name` is named for
/// its file. Throws InputError, as "FILE:LINE: why", for a wrong shape. The names of classes,
/// components and fields are checked when a match is set up.
Level read_level(const std::string& path);
/// The same for text that is in memory, but it loads no map. `file_name` is for the name and for
/// messages.
Level parse_level(std::string_view text, std::string_view file_name);

}  // namespace reprise
