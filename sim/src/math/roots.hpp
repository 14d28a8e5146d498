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
  // Below 2^52 a double holds the value exactly, and converts without the work that a sign takes.
  if (value < (std::uint64_t{1} << 52U)) [[likely]] {
    const auto whole = static_cast<std::int64_t>(value);
    const auto guess = static_cast<std::int64_t>(std::sqrt(static_cast<double>(whole)));
    if (guess * guess <= whole && whole - (guess * guess) <= 2 * guess) [[likely]] {
      return guess;
    }
  }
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
