#pragma once

#include "reprise/math/angle.hpp"

namespace reprise::detail {

/// The sine and cosine of half an angle, with 30 fraction bits.
struct HalfAngle {
  explicit HalfAngle(Angle whole);

  std::int64_t sine;
  std::int64_t cosine;
};

}  // namespace reprise::detail
