#pragma once

// Floats are for what a client draws. Nothing here goes into a prediction.

#include <cmath>
#include <cstdint>

#include "reprise/floats.hpp"
#include "reprise/math/vector.hpp"
#include "reprise/state/handles.hpp"

namespace reprise {

inline double metres(Vec3 span) {
  return std::hypot(span.x.to_double(), span.y.to_double(), span.z.to_double());
}

/// The state before tick 0 is labelled 2^32 - 1. This gives -1 for it.
inline std::int64_t signed_tick(Tick tick) { return std::int64_t{tick + 1} - 1; }

}  // namespace reprise
