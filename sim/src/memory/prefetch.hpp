#pragma once

#include <cstddef>

namespace reprise::detail {

inline constexpr std::size_t cache_line_bytes = 64;

/// Asks the processor for an object's memory, and does not wait for it.
template <class T>
void prefetch(const T& object) {
  for (std::size_t at = 0; at < sizeof(T); at += cache_line_bytes) {
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + at);
  }
}

}  // namespace reprise::detail
