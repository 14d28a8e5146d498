#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace reprise {

inline constexpr int max_key_parts = 16;

/// The first line of a TOML document with a dotted key of more than `max_key_parts`.
/// toml++ bounds nested brackets but not these, and recurses once for each part.
std::optional<std::uint32_t> line_with_deep_key(std::string_view text);

}  // namespace reprise
