#pragma once

// A map's file, as docs/map-format.md gives it.

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace reprise {

inline constexpr std::size_t max_map_bytes = std::size_t{32} << 20U;
/// Of all the levels of a match.
inline constexpr std::size_t max_match_map_bytes = 3 * max_map_bytes;
inline constexpr std::size_t max_map_triangles = 1'000'000;
inline constexpr std::size_t max_map_polygons = 500'000;
inline constexpr std::size_t max_map_surfaces = 1024;
inline constexpr std::size_t max_surface_bytes = 256;

namespace map_format {

inline constexpr std::string_view magic = "RPRS-MAP";
inline constexpr std::uint64_t version = 1;
/// The magic and the checksum.
inline constexpr std::size_t head_bytes = 16;

/// A reader skips a later one that it does not know.
enum class Section : std::uint8_t { surfaces, triangles, navigation };

}  // namespace map_format
}  // namespace reprise
