#pragma once

#include "physics/convex.hpp"

namespace reprise::detail::physics {

/// A point on each of two shapes.
struct Touch {
  Point on_first;
  Point on_second;
  std::int64_t separation;  ///< negative where they overlap
};

/// Where two shapes are nearest to each other, or deepest in each other.
struct Manifold {
  /// Leaves the deepest, and the three that span the most with it.
  void keep_four();

  Point normal{};               ///< from the second to the first, in `unit`s
  std::int64_t separation = 0;  ///< they are no nearer than this
  bool is_on_face = false;      ///< the normal is that of a face of the second
  Few<Touch, 8> touches;        ///< at most four, with room to add another's
};

/// False if they are further apart than `margin`.
bool collide(const Convex& first, const Convex& second, std::int64_t margin, Manifold& found);

}  // namespace reprise::detail::physics
