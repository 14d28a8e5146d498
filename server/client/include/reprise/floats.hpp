#pragma once

#include <algorithm>
#include <cmath>

#include "reprise/math/fixed.hpp"

namespace reprise {

/// The nearest Fixed, or zero for NaN. It is for clients and brains, whose numbers reach a match
/// only as recorded input: a game's rules must not use it.
inline Fixed to_fixed(double value) {
  constexpr double limit = Fixed::raw_limit - 1;
  const double steps = std::isnan(value) ? 0 : std::clamp(value * Fixed::raw_one, -limit, limit);
  return Fixed::from_raw(std::llround(steps));
}

}  // namespace reprise
