// Searches over the polygons: A* for a corridor, and a string pulled tight through its doors.

#include <utility>

#include "maps/navigation.hpp"

namespace reprise::detail {
namespace {

using Door = Navigation::Door;

/// What a search knows of each polygon. A thread keeps it, so a search costs only what it visits.
class Visits {
 public:
  struct Visit {
    std::uint64_t search = 0;
    const Door* door = nullptr;  ///< the way in
    std::int64_t cost = 0;
    Corner entry{};
    std::uint32_t from = 0;
    bool is_settled = false;
  };
  struct Lead {
    std::int64_t estimate = 0;
    std::uint32_t polygon = 0;

    friend auto operator<=>(const Lead&, const Lead&) = default;
  };

  static Visits& begin(std::size_t polygons) {
    auto& visits = per_thread<Visits>();
    visits.all_.resize(std::max(visits.all_.size(), polygons));
    visits.leads_.clear();
    ++visits.search_;
    return visits;
  }

  bool has(std::uint32_t polygon) const { return all_[polygon].search == search_; }
  Visit& operator[](std::uint32_t polygon) { return all_[polygon]; }
  void add(const Lead& lead, Visit visit) {
    visit.search = search_;
    all_[lead.polygon] = visit;
    leads_.push_back(lead);
    std::ranges::push_heap(leads_, std::greater{});
  }
  /// Settles the most promising polygon.
  std::optional<Lead> next() {
    while (!leads_.empty()) {
      std::ranges::pop_heap(leads_, std::greater{});
      const Lead lead = leads_.back();
      leads_.pop_back();
      if (!std::exchange(all_[lead.polygon].is_settled, true)) {
        return lead;
      }
    }
    return std::nullopt;
  }

  std::vector<const Door*> corridor;

 private:
  std::uint64_t search_ = 0;
  std::vector<Visit> all_;
  std::vector<Lead> leads_;
};

/// Where the line to the goal meets a door, or the end that is nearest to that. A door's middle
/// would make wide polygons seem longer than they are.
Point way_through(const Door& door, const Point& from, const Point& goal) {
  const Point right = widen(door.right);
  const Point left = widen(door.left);
  const std::int64_t near = turn_of(right, left, from);
  const std::int64_t far = size_of(turn_of(right, left, goal));
  const Point crossing = mix(from, goal, share_of(near, near + far));
  const Point along = level(left - right);
  // A little inside, or each door round a corner would cost the same.
  return mix(right, left,
             std::clamp(share_of(inner(crossing - right, along), inner(along, along)), unit / 16,
                        unit - (unit / 16)));
}

/// The funnel algorithm. `corridor` runs from the end to the start.
void pull_string(const Point& start, std::span<const Door* const> corridor, const Point& end,
                 std::vector<Vec3>& points) {
  struct Side {
    Point at;
    std::size_t door = 0;
  };
  const auto add = [&](const Point& at) {
    if (points.empty() || points.back() != to_vector(at)) {
      points.push_back(to_vector(at));
    }
  };
  Point apex = start;
  std::array<Side, 2> sides{{{start}, {start}}};  // right, left
  add(start);
  for (std::size_t door = 1; door <= corridor.size() + 1; ++door) {
    const Door* next = door <= corridor.size() ? corridor[corridor.size() - door] : nullptr;
    for (const std::size_t own : {0U, 1U}) {
      const Point at = next == nullptr ? end : widen(own == 0 ? next->right : next->left);
      const std::int64_t inward = own == 0 ? 1 : -1;
      const Side other = sides[1 - own];
      if (inward * turn_of(apex, sides[own].at, at) < 0) {
        continue;
      }
      if (inward * turn_of(apex, other.at, at) <= 0) {
        sides[own] = {at, door};
        continue;
      }
      // It has crossed the other side, whose end is therefore a corner.
      add(other.at);
      apex = other.at;
      sides = {other, other};
      door = other.door;
      break;
    }
  }
  add(end);
}

}  // namespace

Route Navigation::route(const Spot& from, const Spot& to, std::uint32_t max_work) const {
  Route route;
  if (islands_[from.polygon] != islands_[to.polygon]) {
    return route;
  }
  Visits& visits = Visits::begin(polygons_.size());
  visits.add({length_of(to.at - from.at), from.polygon}, {.entry = to_corner(from.at)});
  std::uint32_t nearest = from.polygon;
  std::int64_t least_left = INT64_MAX;
  route.outcome = Route::Outcome::unfinished;
  for (; route.work < max_work; ++route.work) {
    const std::optional<Visits::Lead> lead = visits.next();
    if (!lead) {
      return {.work = route.work};
    }
    const Visits::Visit here = visits[lead->polygon];
    if (lead->polygon == to.polygon || lead->estimate - here.cost < least_left) {
      nearest = lead->polygon;
      least_left = lead->estimate - here.cost;
    }
    if (lead->polygon == to.polygon) {
      route.outcome = Route::Outcome::found;
      ++route.work;
      break;
    }
    for (const Door& door : doors_of(lead->polygon)) {
      if (visits.has(door.to) && visits[door.to].is_settled) {
        continue;
      }
      const Point entry = way_through(door, widen(here.entry), to.at);
      const std::int64_t cost = here.cost + length_of(entry - widen(here.entry));
      if (!visits.has(door.to) || cost < visits[door.to].cost) {
        visits.add({cost + length_of(to.at - entry), door.to},
                   {.door = &door, .cost = cost, .entry = to_corner(entry), .from = lead->polygon});
      }
    }
  }

  visits.corridor.clear();
  for (std::uint32_t at = nearest; at != from.polygon; at = visits[at].from) {
    visits.corridor.push_back(visits[at].door);
  }
  route.points.reserve(std::min<std::size_t>(visits.corridor.size() + 2, 32));
  pull_string(from.at, visits.corridor,
              route.outcome == Route::Outcome::found ? to.at : widen(visits[nearest].entry),
              route.points);
  return route;
}

bool Navigation::is_straight(const Spot& from, const Spot& to) const {
  // A line that grazes a corner passes, as those of a route do.
  const std::int64_t slack = 4 * length_of(level(to.at - from.at));
  Visits& visits = Visits::begin(polygons_.size());
  visits.add({0, from.polygon}, {});
  while (const std::optional<Visits::Lead> lead = visits.next()) {
    if (lead->polygon == to.polygon) {
      return true;
    }
    for (const Door& door : doors_of(lead->polygon)) {
      const Point right = widen(door.right);
      const Point left = widen(door.left);
      const std::int64_t margin = 4 * length_of(level(left - right));
      const bool is_crossed =
          turn_of(from.at, to.at, right) <= slack && turn_of(from.at, to.at, left) >= -slack &&
          turn_of(right, left, to.at) <= margin && turn_of(right, left, from.at) >= -margin;
      // An end that lies in a door is on both sides of it.
      const auto holds = [&](const Point& end) {
        return length_of(level(end) - nearest_between(level(right), level(left), level(end))) <= 4;
      };
      if (!visits.has(door.to) && (is_crossed || holds(from.at) || holds(to.at))) {
        visits.add({0, door.to}, {});
      }
    }
  }
  return false;
}

}  // namespace reprise::detail
