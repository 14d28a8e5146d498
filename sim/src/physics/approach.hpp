#pragma once

// Continuous collision. A contact is made before two shapes touch, with the gap that they may still
// close, so nothing is thin enough to pass. Its plane is the one on which they will meet.

#include "physics/manifold.hpp"

namespace reprise::detail::physics {

/// Shapes so near have a contact even at rest, since anything may push them together.
inline constexpr std::int64_t contact_margin = 20 * millimetre;

/// How one shape is about to move, in a tick, as another sees it.
struct Approach {
  Approach(const Point& way, std::int64_t swing)
      : travel(way),
        slack(swing + contact_margin),
        margin(size_of(way[0]) + size_of(way[1]) + size_of(way[2]) + slack) {}

  Point travel;
  std::int64_t slack;   ///< how far turning, or a push, may take a part of it
  std::int64_t margin;  ///< how far off a shape may be, and be met
};

/// Takes what `collide` found, and makes it the contact that they will have. Gives the share of the
/// travel that comes before it, in `unit`s, or nothing if they will miss.
std::optional<std::int64_t> foresee(const Convex& first, const Convex& second,
                                    const Approach& approach, Manifold& manifold);

/// Where a ray meets a shape that it starts outside. `direction` is in `unit`s.
std::optional<Strike> cast_at(const Convex& shape, const Point& origin, const Point& direction,
                              std::int64_t length);

/// One shape's contacts with scenery. What is built of many parts has edges that stand on no
/// outside, and this leaves them out, or a body would trip on each seam of a floor.
class SceneryContacts {
 public:
  struct Found {
    Manifold manifold;
    std::uint32_t source = 0;  ///< as `add` was given
    const Convex* shape = nullptr;
    const Facet* facet = nullptr;
    Approach approach{{}, 0};
  };

  void start(const Convex& moving);
  /// What these are given must last until `finish`.
  void add(const Convex& shape, const Approach& approach, std::uint32_t source);
  void add(const Facet& facet, const Approach& approach, std::uint32_t source);
  /// Nearest first.
  std::span<Found* const> finish();

 private:
  /// Past so many, those that are further off are left out.
  static constexpr std::size_t most_planes = 24;

  Found* try_next(const Convex& shape, const Approach& approach, std::uint32_t source);
  void consider(Found& found, const Convex& shape);

  const Convex* moving_ = nullptr;
  std::vector<Found> found_;  ///< only the first `count_`
  std::size_t count_ = 0;
  std::vector<Found*> order_;
  Few<Found*, most_planes> kept_;
};

}  // namespace reprise::detail::physics
