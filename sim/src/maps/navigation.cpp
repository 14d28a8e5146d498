#include "maps/navigation.hpp"

#include <utility>

namespace reprise::detail {
namespace {

/// Twice the area, in units so coarse that those of a whole map can be added.
std::int64_t fan_area(const Navigation::Polygon& polygon, std::size_t triangle) {
  return (turn_of(polygon.corner(0), polygon.corner(triangle), polygon.corner(triangle + 1)) >>
          22) +
         1;
}

std::int64_t area_of(const Navigation::Polygon& polygon) {
  std::int64_t area = 0;
  for (std::size_t triangle = 1; triangle + 1 < polygon.corner_count; ++triangle) {
    area += fan_area(polygon, triangle);
  }
  return area;
}

std::optional<std::int64_t> ground_between(const Mesh& ground, Point at, std::int64_t low,
                                           std::int64_t high) {
  at[y_axis] = high;
  const std::optional<Strike> strike =
      ground.cast(RawRay({to_vector(at), {0, -1, 0}, Fixed::from_raw(high - low)}), 0);
  return strike ? std::optional(high - strike->distance) : std::nullopt;
}

}  // namespace

bool Navigation::Polygon::is_convex() const {
  return std::ranges::all_of(outline(), [this](const Corner& at) { return covers(widen(at)); }) &&
         std::ranges::any_of(outline(), [this](const Corner& at) {
           return turn_of(corner(0), corner(1), widen(at)) > 0;
         });
}

bool Navigation::Polygon::covers(const Point& at) const {
  Point from = widen(corners[corner_count - 1]);
  for (const Corner& to : outline()) {
    if (turn_of(from, widen(to), at) < 0) {
      return false;
    }
    from = widen(to);
  }
  return true;
}

Point Navigation::Polygon::nearest(const Point& at) const {
  const Point first = corner(0);
  if (covers(at)) {
    for (std::size_t fan = 1; fan + 1 < corner_count; ++fan) {
      const Point b = widen(corners[fan]);
      const Point c = widen(corners[fan + 1]);
      const std::int64_t area = turn_of(first, b, c);
      if (const std::int64_t towards_b = turn_of(c, first, at); area > 0 && towards_b >= 0) {
        const Point rise = scaled(b - first, share_of(towards_b, area)) +
                           scaled(c - first, share_of(turn_of(first, b, at), area));
        return {at[x_axis], first[y_axis] + rise[y_axis], at[z_axis]};
      }
    }
  }
  Point best = first;
  for (std::size_t edge = 0; edge < corner_count; ++edge) {
    const Point a = corner(edge);
    const Point along = level(corner(edge + 1) - a);
    const Point point =
        mix(a, corner(edge + 1), share_of(inner(at - a, along), inner(along, along)));
    if (inner(level(point - at), point - at) < inner(level(best - at), best - at)) {
      best = point;
    }
  }
  return best;
}

Navigation::Navigation(std::vector<Polygon> polygons, std::vector<Door> doors, BoxTree tree)
    : polygons_(std::move(polygons)), doors_(std::move(doors)), tree_(std::move(tree)) {
  find_islands();
}

void Navigation::find_islands() {
  struct Island {
    std::int64_t area = 0;
    std::int32_t lowest = INT32_MAX;
  };
  std::vector<Island> by_first(polygons_.size());
  islands_.assign(polygons_.size(), UINT32_MAX);
  std::int64_t largest = 0;
  for (std::uint32_t first = 0; first < polygons_.size(); ++first) {
    Island& island = by_first[first];
    for (std::vector waiting{first}; !waiting.empty();) {
      const std::uint32_t polygon = waiting.back();
      waiting.pop_back();
      if (islands_[polygon] == UINT32_MAX) {
        islands_[polygon] = first;
        island.area += area_of(polygons_[polygon]);
        island.lowest = std::min(island.lowest, polygons_[polygon].corners[0][y_axis]);
        std::ranges::transform(doors_of(polygon), std::back_inserter(waiting), &Door::to);
      }
    }
    largest = std::max(largest, island.area);
  }
  // A roof is a little larger than the floor beneath it.
  const auto mainland = std::ranges::min_element(by_first, {}, [&](const Island& island) {
    return std::pair(2 * island.area <= largest, island.lowest);
  });
  for (std::uint32_t polygon = 0; polygon < polygons_.size(); ++polygon) {
    if (std::cmp_equal(islands_[polygon], mainland - by_first.begin())) {
      mainland_areas_.push_back(area_of(polygons_[polygon]) +
                                (mainland_.empty() ? 0 : mainland_areas_.back()));
      mainland_.push_back(polygon);
    }
  }
}

std::optional<Navigation::Spot> Navigation::locate(const Point& at, std::int64_t reach,
                                                   const Mesh& ground) const {
  std::optional<Spot> best;
  std::int64_t least = INT64_MAX;
  const Point span{reach, 2 * reach, reach};
  tree_.visit_near(Bounds::around(at - span, at + span, 0), [&](std::uint32_t index) {
    const Polygon& polygon = polygons_[index];
    // No polygon that is further off can beat one that is underfoot.
    const std::int64_t limit = least < reach * reach ? root_of(least) + 1 : reach;
    const Point window{limit, 2 * reach, limit};
    if (!touch(polygon.bounds(), Bounds::around(at - window, at + window, 0))) {
      return;
    }
    const Point point = polygon.nearest(at);
    const std::int64_t aside = inner(level(point - at), point - at);
    const std::int64_t above = size_of(point[y_axis] - at[y_axis]);
    const std::int64_t surely_above = std::max<std::int64_t>(above - polygon.sag, 0);
    // Where one floor lies over another, the height that the corners give breaks the tie.
    const std::int64_t height = (surely_above / 2) + (above / 16);
    if (aside <= reach * reach && surely_above <= 2 * reach && aside + (height * height) < least) {
      least = aside + (height * height);
      best = {point, index};
    }
  });
  if (best) {
    constexpr std::int64_t knee = Fixed::raw_one / 2;
    std::int64_t& height = best->at[y_axis];
    const std::int64_t doubt = polygons_[best->polygon].sag + knee;
    // From just above the asker first, since a bridge may lie within the doubt.
    const std::int64_t top = std::clamp(at[y_axis] + knee, height - doubt, height + doubt);
    const std::optional<std::int64_t> below = ground_between(ground, best->at, height - doubt, top);
    height =
        below ? *below : ground_between(ground, best->at, top, height + doubt).value_or(height);
  }
  return best;
}

std::optional<Point> Navigation::somewhere(Random& random) const {
  if (mainland_.empty()) {
    return std::nullopt;
  }
  const auto below = [&](std::int64_t end) {
    return static_cast<std::int64_t>(random.bits() % static_cast<std::uint64_t>(end));
  };
  const auto chosen = std::ranges::upper_bound(mainland_areas_, below(mainland_areas_.back()));
  const Polygon& polygon =
      polygons_[mainland_[static_cast<std::size_t>(chosen - mainland_areas_.begin())]];
  std::size_t fan = 1;
  for (std::int64_t left = below(area_of(polygon)); left >= fan_area(polygon, fan); ++fan) {
    left -= fan_area(polygon, fan);
  }
  const std::int64_t u = below(unit);
  const std::int64_t v = below(unit);
  const bool folds = u + v > unit;
  const Point first = polygon.corner(0);
  return mix(first, polygon.corner(fan), folds ? unit - u : u) +
         scaled(polygon.corner(fan + 1) - first, folds ? unit - v : v);
}

}  // namespace reprise::detail
