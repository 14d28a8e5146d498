#include "parts/queries.hpp"

#include <algorithm>

namespace reprise::detail {
namespace {

/// What a query tests: a solid, or else the facets of a map or a hull.
struct Target {
  Solid solid;
  const Mesh* mesh = nullptr;

  bool overlaps(const Solid& probe) const {
    return mesh != nullptr ? mesh->within(probe, 0) : within(probe, solid, 0);
  }
  std::optional<RayHit> cast(const RawRay& ray, std::int64_t radius) const {
    if (mesh == nullptr) {
      return detail::cast(ray, radius, solid);
    }
    const std::optional<Strike> strike = mesh->cast(ray, radius);
    return strike ? std::optional(to_hit(ray, *strike, solid.actor)) : std::nullopt;
  }
};

/// The targets that one query may find.
class Candidates {
 public:
  Candidates(const Space& space, const History& history, const Filter& filter)
      : broad_phase_(space.broad_phase()),
        meshes_(space.meshes()),
        history_(history),
        filter_(filter),
        rewinds_(filter.rewind > 0) {}

  /// Those that touch `bounds`, but for any that `anywhere` visits.
  template <class Visit>
  void visit_near(const Bounds& bounds, Visit visit) const {
    broad_phase_.query(bounds, filter_.channels, [&](const BroadPhase::Proxy& proxy) {
      const ActorId actor = proxy.solid.actor;
      if (passes(actor, proxy.channel) && !(rewinds_ && history_.follows(actor))) {
        visit(Target{proxy.solid, proxy.is_hull ? &meshes_.hull_of(actor) : nullptr});
      }
    });
  }

  /// The map, and every actor that is seen as it was. The broad phase has neither.
  template <class Visit>
  void anywhere(Visit visit) const {
    if (const Mesh* map = meshes_.map_mesh();
        map != nullptr && passes(meshes_.map_actor(), Meshes::map_collider.channel)) {
      visit(Target{{.actor = meshes_.map_actor()}, map});
    }
    if (!rewinds_) {
      return;
    }
    history_.each_rewound(filter_.rewind, [&](ActorId actor, const History::Past& past) {
      const Collider& collider = *past.collider;
      if (passes(actor, collider.channel)) {
        const Posture posture{past.transform, past.roll.value_or(meshes_.roll_of(actor))};
        visit(Target{solid_at(actor, past.transform.position, collider),
                     meshes_.is_hull(actor, collider) ? &meshes_.hull_at(actor, posture, collider)
                                                      : nullptr});
      }
    });
  }

  /// Visits those along a ray a stretch at a time, some of them twice, until `enough(distance)`.
  template <class Visit, class Enough>
  void along(const RawRay& ray, std::int64_t radius, Visit visit, Enough enough) const {
    constexpr std::int64_t stretch = std::int64_t{1} << Grid::cell_bits;
    constexpr std::int64_t rounding_margin = 8;
    anywhere(visit);
    Point from = ray.origin;
    for (std::int64_t reached = 0; !broad_phase_.empty();) {
      reached = std::min(reached + stretch + (2 * radius), ray.length);
      const Point to = ray.at(reached);
      visit_near(Bounds::between(from, to, radius + rounding_margin), visit);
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
  const Meshes& meshes_;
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
  const auto test = [&](const Target& target) {
    if (target.overlaps(probe)) {
      found.push_back(target.solid.actor);
    }
  };
  const Candidates candidates(space_, history_, filter);
  candidates.visit_near(probe.bounds, test);
  candidates.anywhere(test);
  std::sort(found.begin(), found.end());
  return found;
}

Found<RayHit> Queries::raycast_all(const Ray& ray, const Filter& filter) const {
  const RawRay raw(ray);
  Found<RayHit> hits;
  const auto test = [&](const Target& target) {
    if (std::ranges::find(hits, target.solid.actor, &RayHit::actor) == hits.end()) {
      if (const std::optional<RayHit> hit = target.cast(raw, 0)) {
        hits.push_back(*hit);
      }
    }
  };
  Candidates(space_, history_, filter).along(raw, 0, test, [](std::int64_t) { return false; });
  std::sort(hits.begin(), hits.end(), nearer);
  return hits;
}

[[gnu::flatten]] std::optional<RayHit> Queries::sweep(const Ray& ray, Fixed radius,
                                                      const Filter& filter) const {
  const RawRay raw(ray);
  const std::int64_t swept = raw_radius(radius);
  std::optional<RayHit> first;
  const auto test = [&](const Target& target) {
    const std::optional<RayHit> hit = target.cast(raw, swept);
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
