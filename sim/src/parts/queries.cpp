#include "parts/queries.hpp"

#include <algorithm>

namespace reprise::detail {
namespace {

/// The solids that one query may find.
class Candidates {
 public:
  Candidates(const Space& space, const History& history, const Filter& filter)
      : broad_phase_(space.broad_phase()),
        history_(history),
        filter_(filter),
        rewinds_(filter.rewind > 0) {}

  /// Those that touch `bounds`, but for any that `rewound` visits.
  template <class Visit>
  void near(const Bounds& bounds, Visit visit) const {
    broad_phase_.query(bounds, filter_.channels, [&](const BroadPhase::Proxy& proxy) {
      const ActorId actor = proxy.solid.actor;
      if (passes(actor, proxy.channel) && !(rewinds_ && history_.follows(actor))) {
        visit(proxy.solid);
      }
    });
  }

  /// Every actor that is seen as it was. The broad phase knows only the present.
  template <class Visit>
  void rewound(Visit visit) const {
    if (!rewinds_) {
      return;
    }
    history_.each_collider(
        [&](ActorId actor, const PositionHistory& past, const Collider& collider) {
          if (passes(actor, collider.channel)) {
            visit(solid_at(actor, history_.position(actor, past, filter_.rewind), collider));
          }
        });
  }

  /// Visits those along a ray a stretch at a time, some of them twice, until `enough(distance)`.
  template <class Visit, class Enough>
  void along(const RawRay& ray, std::int64_t radius, Visit visit, Enough enough) const {
    constexpr std::int64_t stretch = std::int64_t{1} << Grid::cell_bits;
    constexpr std::int64_t rounding_margin = 8;
    rewound(visit);
    Point from = ray.origin;
    for (std::int64_t reached = 0;;) {
      reached = std::min(reached + stretch + (2 * radius), ray.length);
      const Point to = ray.at(reached);
      near(Bounds::between(from, to, radius + rounding_margin), visit);
      if (reached == ray.length || enough(reached)) {
        return;
      }
      from = to;
    }
  }

 private:
  bool passes(ActorId actor, Channels channel) const {
    return (channel & filter_.channels) != 0 &&
           std::ranges::find(filter_.ignore, actor) == filter_.ignore.end();
  }

  const BroadPhase& broad_phase_;
  const History& history_;
  const Filter& filter_;
  bool rewinds_;
};

bool nearer(const RayHit& a, const RayHit& b) {
  return a.distance != b.distance ? a.distance < b.distance : a.actor < b.actor;
}

}  // namespace

Found<ActorId> Queries::overlap(Vec3 centre, const Shape& shape, const Filter& filter) const {
  const Solid probe = to_solid({{}, centre, shape});
  Found<ActorId> found;
  const auto test = [&](const Solid& solid) {
    if (within(probe, solid, 0)) {
      found.push_back(solid.actor);
    }
  };
  const Candidates candidates(space_, history_, filter);
  candidates.near(probe.bounds, test);
  candidates.rewound(test);
  std::sort(found.begin(), found.end());
  return found;
}

Found<RayHit> Queries::raycast_all(const Ray& ray, const Filter& filter) const {
  const RawRay raw(ray);
  Found<RayHit> hits;
  const auto test = [&](const Solid& solid) {
    if (std::ranges::find(hits, solid.actor, &RayHit::actor) == hits.end()) {
      if (const std::optional<RayHit> hit = cast(raw, 0, solid)) {
        hits.push_back(*hit);
      }
    }
  };
  Candidates(space_, history_, filter).along(raw, 0, test, [](std::int64_t) { return false; });
  std::sort(hits.begin(), hits.end(), nearer);
  return hits;
}

std::optional<RayHit> Queries::sweep(const Ray& ray, Fixed radius, const Filter& filter) const {
  const RawRay raw(ray);
  const std::int64_t swept = raw_radius(radius);
  std::optional<RayHit> first;
  const auto test = [&](const Solid& solid) {
    const std::optional<RayHit> hit = cast(raw, swept, solid);
    if (hit && (!first || nearer(*hit, *first))) {
      first = hit;
    }
  };
  Candidates(space_, history_, filter).along(raw, swept, test, [&](std::int64_t reached) {
    return first && first->distance.raw() <= reached;
  });
  return first;
}

}  // namespace reprise::detail
