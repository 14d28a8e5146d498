// What becomes of a character that starts a tick inside something.

#include <utility>

#include "collision/walk.hpp"

namespace reprise::detail {
namespace {

void keep_scenery(const Surroundings& surroundings, Obstacles& near) {
  std::erase_if(near.solids, [&](const Solid& solid) { return !surroundings.is_scenery(solid); });
}

/// Looks for the nearest place that is clear of scenery, and that nothing else shuts off.
class WayOut {
 public:
  WayOut(const Surroundings& surroundings, Obstacles& scratch, const Figure& figure,
         const Point& feet)
      : surroundings_(surroundings), near_(scratch), figure_(figure), feet_(feet) {}

  std::optional<Point> find() {
    if (is_clear(feet_)) {
      return feet_;
    }
    is_buried_ = surroundings_.is_in_hull(feet_ + waist()) || is_under_floor() ||
                 std::ranges::any_of(near_.solids, [&](const Solid& solid) {
                   return within(solid, {Bounds::around(feet_ + waist(), feet_ + waist(), 0)}, 0);
                 });
    is_in_map_ = !near_.has_hulls() && !near_.holds(figure_, feet_);
    constexpr std::int64_t slant = 759'250'125;  // the root of a half
    constexpr Point ways[] = {{0, unit, 0},       {unit, 0, 0},       {-unit, 0, 0},
                              {0, 0, unit},       {0, 0, -unit},      {slant, 0, slant},
                              {-slant, 0, slant}, {slant, 0, -slant}, {-slant, 0, -slant},
                              {0, -unit, 0}};
    for (std::int64_t near = 0, far = figure_.ball / 8;
         near < furthest(ways[0]) || near < furthest(ways[1]);
         near = std::exchange(far, far + (far / 2))) {
      std::optional<Point> best;
      std::int64_t least = far + 1;
      for (const Point& way : ways) {
        const std::int64_t end = std::min(far, furthest(way));
        if (near < end && is_clear(feet_ + scaled(way, end))) {
          if (const std::int64_t distance = narrow_down(way, near, end); distance < least) {
            least = distance;
            best = feet_ + scaled(way, distance);
          }
        }
      }
      if (best) {
        return best;
      }
    }
    return std::nullopt;
  }

 private:
  Point waist() const { return {0, figure_.height / 2, 0}; }

  /// A ceiling bars the way from both sides, and a floor only from above.
  bool is_under_floor() const {
    const Point head = feet_ + Point{0, figure_.height, 0};
    return near_.bar(head, feet_ + waist()) && !near_.bar(feet_ + waist(), head);
  }

  /// Down is only for a head in a ceiling, and far up not for one who is merely squeezed.
  std::int64_t furthest(const Point& way) const {
    if (way[y_axis] == 0) {
      return 6 * figure_.radius;
    }
    if (way[y_axis] < 0) {
      return is_buried_ ? 0 : figure_.height;
    }
    return is_buried_ || is_in_map_ ? 32 * figure_.height : figure_.height;
  }

  std::int64_t narrow_down(const Point& way, std::int64_t blocked, std::int64_t clear) {
    while (clear - blocked > 1) {
      const std::int64_t middle = (blocked + clear) / 2;
      (is_clear(feet_ + scaled(way, middle)) ? clear : blocked) = middle;
    }
    return clear;
  }

  bool is_clear(const Point& at) {
    const Bounds both = figure_.bounds_at(feet_).joined(figure_.bounds_at(at));
    surroundings_.gather(both, both, near_);
    keep_scenery(surroundings_, near_);
    return !near_.deepest(figure_, at) && !surroundings_.is_in_hull(at + waist()) &&
           (at == feet_ || !near_.bar(feet_ + waist(), at + waist()));
  }

  const Surroundings& surroundings_;
  Obstacles& near_;
  const Figure& figure_;
  Point feet_;
  bool is_buried_ = false;  ///< to the waist, or deeper
  bool is_in_map_ = false;  ///< and in nothing that could have moved
};

bool is_footed_in_scenery(const Surroundings& surroundings, Obstacles& near, Figure legs,
                          const Point& feet) {
  legs.height = 2 * legs.ball;
  surroundings.gather(legs.bounds_at(feet), legs.bounds_at(feet), near);
  keep_scenery(surroundings, near);
  return near.deepest(legs, feet).has_value();
}

/// Away from all but scenery that it overlaps, by no more than an eighth of its radius.
Point drift(const Surroundings& surroundings, Obstacles& near, const Figure& figure,
            const Point& feet, const Point& ahead) {
  const Bounds bounds = figure.bounds_at(feet);
  surroundings.gather(bounds, nowhere, near);
  Point sum{};
  for (const Solid& solid : near.solids) {
    const std::optional<Obstacles::Push> push = Obstacles::push_from(solid, figure, feet);
    if (push && !surroundings.is_scenery(solid)) {
      sum = sum + (push->by == Point{} ? scaled(direction_of(ahead), push->depth) : push->by);
    }
  }
  sum = in_world(sum);
  const std::int64_t most = figure.radius / 8;
  return length_of(sum) <= most ? sum : scaled(direction_of(sum), most);
}

}  // namespace

[[gnu::noinline]] Point Walk::free_from(const Surroundings& surroundings, Obstacles& scratch,
                                        const Point& ahead) {
  const std::optional<Point> clear = WayOut(surroundings, scratch, figure_, start_).find();
  Point feet = in_world(clear.value_or(start_));
  if (const Point way = drift(surroundings, scratch, figure_, feet, ahead); way != Point{}) {
    // Only scenery stops it, so that a crowd makes way.
    Character ghost;
    Walk aside(figure_, feet, way, ghost);
    surroundings.gather(aside.reach(), aside.facet_reach(), scratch);
    keep_scenery(surroundings, scratch);
    aside.take(scratch);
    feet = aside.feet();
  }
  Point travel = travel_;
  if (!clear && is_footed_in_scenery(surroundings, scratch, figure_, feet)) {
    // It may walk out of what it is in. That may be its floor, so it does not fall meanwhile.
    travel[y_axis] = 0;
    character_.velocity.y = 0;
  }
  Walk walk(figure_, feet, travel, character_);
  surroundings.gather(walk.reach(), walk.facet_reach(), scratch);
  scratch.excuse(figure_, feet);
  walk.take(scratch);
  return walk.feet();
}

}  // namespace reprise::detail
