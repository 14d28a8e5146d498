#pragma once

#include <cstddef>

namespace reprise {

inline constexpr std::size_t max_level_file_bytes = std::size_t{8} << 20U;

}  // namespace reprise
