#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace reprise::detail {

/// Hands out the lowest number that is not in use, without a search from zero each time.
class IndexPool {
 public:
  void reset(std::size_t capacity) {
    taken_.assign(capacity + 1, false);
    lowest_maybe_free_ = 0;
  }

  std::uint32_t take_lowest() {
    while (lowest_maybe_free_ + 1 < taken_.size() && taken_[lowest_maybe_free_]) {
      ++lowest_maybe_free_;
    }
    taken_[lowest_maybe_free_] = true;
    return lowest_maybe_free_;
  }
  void take(std::uint32_t index) { mark(index, true); }
  void release(std::uint32_t index) {
    mark(index, false);
    lowest_maybe_free_ = std::min(lowest_maybe_free_, index);
  }

 private:
  void mark(std::uint32_t index, bool taken) {
    if (index < taken_.size()) {
      taken_[index] = taken;
    }
  }

  std::vector<bool> taken_;
  std::uint32_t lowest_maybe_free_ = 0;
};

}  // namespace reprise::detail
