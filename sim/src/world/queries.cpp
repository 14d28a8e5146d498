// Overlaps, ray casts and sweeps.

#include <algorithm>

#include "world/engine.hpp"

namespace reprise {
namespace {

using detail::Bounds;
using detail::Solid;

/// The solids that one query may find.
class Candidates {
 public:
  Candidates(const detail::Engine& engine, const Filter& filter)
      : engine_(engine), filter_(filter), rewinds_(filter.rewind > 0) {}

  /// Those that touch `bounds`, but for any that `rewound` visits.
  template <class Visit>
  void near(const Bounds& bounds, Visit visit) const {
    engine_.broad_phase.query(
        bounds, filter_.channels, [&](const detail::BroadPhase::Proxy& proxy) {
          const ActorId actor = proxy.solid.actor;
          if (passes(actor, proxy.channel) && !(rewinds_ && engine_.has<PositionHistory>(actor))) {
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
    engine_.each<PositionHistory, Collider>(
        [&](ActorId actor, const PositionHistory& history, const Collider& collider) {
          if (passes(actor, collider.channel)) {
            const Vec3 position = engine_.past_position(actor, history, filter_.rewind);
            visit(detail::solid_at(actor, position, collider));
          }
        });
  }

  /// Visits those along a ray a stretch at a time, some of them twice, until `enough(distance)`.
  template <class Visit, class Enough>
  void along(const detail::RawRay& ray, std::int64_t radius, Visit visit, Enough enough) const {
    constexpr std::int64_t stretch = std::int64_t{1} << detail::Grid::cell_bits;
    constexpr std::int64_t rounding_margin = 8;
    rewound(visit);
    detail::Point from = ray.origin;
    for (std::int64_t reached = 0;;) {
      reached = std::min(reached + stretch + (2 * radius), ray.length);
      const detail::Point to = ray.at(reached);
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

  const detail::Engine& engine_;
  const Filter& filter_;
  bool rewinds_;
};

bool nearer(const RayHit& a, const RayHit& b) {
  return a.distance != b.distance ? a.distance < b.distance : a.actor < b.actor;
}

}  // namespace

Found<ActorId> World::overlap(Vec3 centre, const Shape& shape, const Filter& filter) const {
  const Solid probe = detail::to_solid({{}, centre, shape});
  Found<ActorId> found;
  const auto test = [&](const Solid& solid) {
    if (detail::within(probe, solid, 0)) {
      found.push_back(solid.actor);
    }
  };
  const Candidates candidates(engine(), filter);
  candidates.near(probe.bounds, test);
  candidates.rewound(test);
  std::sort(found.begin(), found.end());
  return found;
}

std::optional<RayHit> World::raycast(const Ray& ray, const Filter& filter) const {
  return sweep(ray, 0, filter);
}

Found<RayHit> World::raycast_all(const Ray& ray, const Filter& filter) const {
  const detail::RawRay raw(ray);
  Found<RayHit> hits;
  const auto test = [&](const Solid& solid) {
    if (std::ranges::find(hits, solid.actor, &RayHit::actor) == hits.end()) {
      if (const std::optional<RayHit> hit = detail::cast(raw, 0, solid)) {
        hits.push_back(*hit);
      }
    }
  };
  Candidates(engine(), filter).along(raw, 0, test, [](std::int64_t) { return false; });
  std::sort(hits.begin(), hits.end(), nearer);
  return hits;
}

std::optional<RayHit> World::sweep(const Ray& ray, Fixed radius, const Filter& filter) const {
  const detail::RawRay raw(ray);
  const std::int64_t raw_radius = detail::raw_radius(radius);
  std::optional<RayHit> first;
  const auto test = [&](const Solid& solid) {
    const std::optional<RayHit> hit = detail::cast(raw, raw_radius, solid);
    if (hit && (!first || nearer(*hit, *first))) {
      first = hit;
    }
  };
  Candidates(engine(), filter).along(raw, raw_radius, test, [&](std::int64_t reached) {
    return first && first->distance.raw() <= reached;
  });
  return first;
}

}  // namespace reprise
