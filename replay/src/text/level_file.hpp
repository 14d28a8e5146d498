#pragma once

#include <string>
#include <string_view>

#include "reprise/setup.hpp"

namespace reprise {

inline constexpr std::size_t max_level_file_bytes = std::size_t{8} << 20U;

/// Reads a TOML level. Rejects a wrong shape as "FILE:LINE: why"; a Simulation checks the names of
/// classes, components and fields. A level with no `name` is named for its file.
Level read_level(const std::string& path);
Level parse_level(std::string_view text, std::string_view file_name);

}  // namespace reprise
