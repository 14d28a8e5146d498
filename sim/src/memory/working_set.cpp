#include "memory/working_set.hpp"

#include <cstdint>

namespace reprise::detail {

void WorkingSet::add_bytes(const void* first, std::size_t count) {
  // More than this would push its own start out of the cache. And long columns need no hint: the
  // processor sees that they are read in order.
  constexpr std::size_t max_lines = 2048;
  constexpr std::size_t max_run_bytes = 4096;
  if (count == 0 || lines_.size() >= max_lines) {
    return;
  }
  const auto begin = reinterpret_cast<std::uintptr_t>(first);
  const std::uintptr_t end = begin + std::min(count, max_run_bytes);
  for (auto line = begin - (begin % cache_line_bytes); line < end; line += cache_line_bytes) {
    lines_.push_back(reinterpret_cast<const char*>(line));  // NOLINT(performance-no-int-to-ptr)
  }
}

void WorkingSet::sort() {
  std::ranges::sort(lines_);
  lines_.erase(std::unique(lines_.begin(), lines_.end()), lines_.end());
}

}  // namespace reprise::detail
