#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "reprise/math/fixed.hpp"

namespace reprise::detail {

/// The largest integer whose square is at most `value`.
///
/// The hardware's root is only a first guess. The loops settle the answer with integers, so no
/// platform's rounding can reach it.
inline std::int64_t integer_sqrt(std::uint64_t value) {
  auto root = std::min<std::uint64_t>(
      static_cast<std::uint64_t>(std::sqrt(static_cast<double>(value))), UINT32_MAX);
  while (root * root > value) {
    --root;
  }
  while (root < UINT32_MAX && (root + 1) * (root + 1) <= value) {
    ++root;
  }
  return static_cast<std::int64_t>(root);
}

/// With 32 fraction bits, so that short lengths keep their precision.
constexpr std::uint64_t raw_square(Fixed value) {
  return static_cast<std::uint64_t>(wrapping_multiply(value.raw(), value.raw()));
}

}  // namespace reprise::detail
