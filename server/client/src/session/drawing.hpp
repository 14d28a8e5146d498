#pragma once

// Floats are for what a client draws. Nothing here goes into a prediction.

#include <cmath>
#include <cstdint>

#include "reprise/floats.hpp"
#include "reprise/math/vector.hpp"
#include "reprise/state/handles.hpp"

namespace reprise {

inline double metres(Vec3 span) {
  const auto square = [](Fixed part) { return part.to_double() * part.to_double(); };
  return std::sqrt(square(span.x) + square(span.y) + square(span.z));
}

/// The state before tick 0 is labelled 2^32 - 1. This gives -1 for it.
inline std::int64_t signed_tick(Tick tick) { return std::int64_t{tick + 1} - 1; }

}  // namespace reprise
