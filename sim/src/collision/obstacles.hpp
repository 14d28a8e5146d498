#pragma once

// What a character meets. Against a solid it is an upright cylinder, which stands firmly on edges
// and on other characters. Against a facet it is a capsule, which rides smoothly over any mesh.

#include <vector>

#include "collision/gait.hpp"
#include "collision/mesh.hpp"

namespace reprise::detail {

/// Heights that differ by less than this millimetre are the same, so rounding makes no step.
inline constexpr std::int64_t height_slack = 64;

/// A character's size, and the slopes that it can walk on.
struct Figure {
  Figure(const Gait& gait, Angle steepest);

  Bounds bounds_at(const Point& feet) const {
    return Bounds::around(feet - Point{radius, 0, radius}, feet + Point{radius, height, radius}, 0);
  }

  std::int64_t radius;
  std::int64_t height;
  std::int64_t ball;  ///< the radius of the capsule
  std::int64_t step_height;
  std::int64_t least_up;  ///< of a floor's normal, in `unit`s
  Fixed rise;             ///< of the steepest floor, for each metre along the ground
  Fixed run;              ///< the most that sliding down a metre takes it sideways
};

class Obstacles {
 public:
  /// The way along the ground out of one thing.
  struct Push {
    Point by{};  ///< zero if there is none
    std::int64_t depth = 0;
    ActorId actor;
  };
  /// What may count as a floor, for feet that were at the height `from`.
  struct Footing {
    std::int64_t from = 0;
    std::int64_t lowest = 0;
    std::int64_t step = 0;  ///< how far above `from` it may be touched
    std::int64_t ramp = 0;  ///< or else, how far it may lift the feet
  };

  void clear() {
    solids.clear();
    faces_.clear();
    has_hulls_ = false;
  }
  /// Adds the facets near `bounds`. The mesh must outlive them.
  void add(const Mesh& mesh, const Bounds& bounds, ActorId actor);
  bool has_hulls() const { return has_hulls_; }
  bool has_facets() const { return !faces_.empty(); }

  /// The height at which feet over `at` would rest. Below `lowest` if there is no floor.
  std::int64_t floor_at(const Figure& figure, const Point& at, const Footing& footing) const;
  /// The highest that feet over `at` can rise from a height, up to `highest`.
  std::int64_t ceiling_at(const Figure& figure, const Point& at, std::int64_t from,
                          std::int64_t highest) const;
  /// Out of what it is deepest in. Going by that, and not by their order, makes a wall of many
  /// parts as smooth as one.
  std::optional<Push> deepest(const Figure& figure, const Point& feet) const;
  static std::optional<Push> push_from(const Solid& solid, const Figure& figure, const Point& feet);

  /// Whether it is in any solid.
  bool holds(const Figure& figure, const Point& feet) const;
  /// Forgets all that it is in.
  void excuse(const Figure& figure, const Point& feet);
  /// Whether a line enters anything. Leaving it, or crossing a facet from behind, does not count.
  bool bar(const Point& from, const Point& to) const;

  std::vector<Solid> solids;

 private:
  struct Face {
    const Facet* facet = nullptr;
    Bounds bounds;
    ActorId actor;
  };

  static std::optional<Push> push_from(const Face& face, const Figure& figure, const Point& feet);
  template <class Kind>
  static std::optional<Push> deepest_of(const std::vector<Kind>& obstacles, const Figure& figure,
                                        const Point& feet);

  // Out of line, so that a walk among solids alone pays nothing for them.
  std::optional<Push> deepest_facet(const Figure& figure, Point feet) const;
  std::int64_t ceiling_of_facets(const Figure& figure, Point at, std::int64_t from,
                                 std::int64_t highest) const;
  std::int64_t floor_on_facets(const Figure& figure, Point at, Footing footing,
                               std::int64_t best) const;
  bool has_landing(const Figure& figure, const Point& at, std::int64_t lowest,
                   std::int64_t highest) const;

  std::vector<Face> faces_;
  bool has_hulls_ = false;
};

}  // namespace reprise::detail
