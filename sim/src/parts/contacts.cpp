#include "parts/contacts.hpp"

#include <algorithm>

namespace reprise::detail {
namespace {

/// The way of a solid that has moved.
class Flight {
 public:
  Flight(const Solid& end, const Point& way)
      : start_{end.bounds.shifted(Point{} - way), end.radius},
        end_(end),
        ray_(ray_between(centre(), centre() + way)) {}

  Bounds bounds() const { return start_.bounds.joined(end_.bounds); }

  std::optional<std::int64_t> crosses(const Solid& other) const {
    if (within(start_, other, touching_gap) || within(end_, other, touching_gap)) {
      return std::nullopt;
    }
    // Growing the other by this one's shape leaves only a ray to cast.
    const Point half = widen(start_.bounds.high) - centre();
    const Solid grown{
        Bounds::around(widen(other.bounds.low) - half, widen(other.bounds.high) + half, 0),
        other.radius + start_.radius};
    const std::optional<RayHit> hit = cast(ray_, 0, grown);
    return hit ? std::optional(hit->distance.raw()) : std::nullopt;
  }
  /// Against facets, it is the largest ball that it holds.
  std::optional<std::int64_t> crosses(const Mesh& other) const {
    const std::optional<Strike> strike = other.cast(
        ray_, std::min(std::ranges::min(widen(start_.bounds.high) - centre()), max_radius.raw()));
    return strike && !other.within(start_, touching_gap) && !other.within(end_, touching_gap)
               ? std::optional(strike->distance)
               : std::nullopt;
  }
  /// A mesh is one contact. So for what already touches it, this tells of meeting another part, as
  /// a ball that rolls on its floor meets a wall.
  std::optional<std::int64_t> meets_more_of(const Mesh& other) const {
    if (!other.within(start_, touching_gap)) {
      return std::nullopt;
    }
    const Point core =
        widen(start_.bounds.high) - centre() - Point{start_.radius, start_.radius, start_.radius};
    bool meets = false;
    other.visit_near(
        bounds().grown(touching_gap), [&](const Facet& facet, const Bounds& /*bounds*/) {
          const Point slant{size_of(facet.normal[0]), size_of(facet.normal[1]),
                            size_of(facet.normal[2])};
          const bool was_on_plane = size_of(facet.elevation(centre())) <=
                                    inner(slant, core) + ((start_.radius + touching_gap) * unit);
          meets = meets || (!was_on_plane &&
                            (facet.within(end_, touching_gap) || facet.cast(ray_, 0, ray_.length)));
        });
    return meets ? std::optional(ray_.length) : std::nullopt;
  }

 private:
  Point centre() const {
    return mix(widen(start_.bounds.low), widen(start_.bounds.high), unit / 2);
  }

  Solid start_;
  Solid end_;
  RawRay ray_;
};

}  // namespace

Contacts::Contacts(Store& store, Space& space, EventLog& events)
    : space_(space),
      events_(events),
      colliders_(store.rows<Collider>()),
      contacts_(store.rows<Contact>()) {
  present_.reserve(store.entity_capacity());
}

void Contacts::report() {
  find_present();
  const std::span<const Contact> past = contacts_.all();
  if (std::ranges::equal(past, present_)) {
    return;
  }
  for (const Contact& contact : past) {
    if (!contact.blocking && !std::binary_search(present_.begin(), present_.end(), contact)) {
      events_.emit(OverlapEnded{contact.first, contact.second});
    }
  }
  for (const Contact& contact : present_) {
    if (!std::binary_search(past.begin(), past.end(), contact)) {
      report_begun(contact);
    }
  }
  contacts_.table().clear();
  for (const Contact& contact : present_) {
    contacts_.add(contacts_.size(), contact);
  }
}

bool Contacts::meets(const BroadPhase::Proxy& a, const Mesh& b, std::int64_t gap) const {
  return a.is_hull ? b.touches(space_.meshes().hull_of(a.solid.actor)) : b.within(a.solid, gap);
}

bool Contacts::meets(const BroadPhase::Proxy& a, const BroadPhase::Proxy& b,
                     std::int64_t gap) const {
  if (a.is_hull || b.is_hull) [[unlikely]] {
    return meets(b.is_hull ? a : b, space_.meshes().hull_of((b.is_hull ? b : a).solid.actor), gap);
  }
  return within(a.solid, b.solid, gap);
}

void Contacts::find_present() {
  present_.clear();
  BroadPhase& broad_phase = space_.broad_phase();
  const Mesh* map = space_.meshes().map_mesh();
  for (const std::uint32_t slot : broad_phase.watchers()) {
    const BroadPhase::Proxy& watcher = broad_phase[slot];
    const auto test = [&](Response met, const auto& other, ActorId actor) {
      const bool blocking = met == Response::block;
      if ((blocking ? watcher.reports_hits : met == Response::overlap) &&
          meets(watcher, other, blocking ? touching_gap : 0)) {
        const auto [first, second] = std::minmax(watcher.solid.actor, actor);
        present_.push_back({first, second, blocking});
      }
    };
    broad_phase.around(slot, watcher.solid.bounds.grown(touching_gap),
                       [&](const BroadPhase::Proxy& other) {
                         test(response(watcher, other), other, other.solid.actor);
                       });
    if (map != nullptr) {
      test(response(watcher, Meshes::map_collider), *map, space_.meshes().map_actor());
    }
  }
  std::sort(present_.begin(), present_.end());
  present_.erase(std::unique(present_.begin(), present_.end()), present_.end());
}

void Contacts::report_begun(const Contact& contact) {
  if (!contact.blocking) {
    events_.emit(OverlapBegan{contact.first, contact.second});
    return;
  }
  for (const Hit hit : {Hit{contact.first, contact.second}, Hit{contact.second, contact.first}}) {
    if (const Collider* own = colliders_.find(hit.actor.value);
        own != nullptr && own->reports_hits) {
      events_.emit(hit);
    }
  }
}

void Contacts::report_crossed(ActorId actor, const Point& way, bool is_motion) {
  const BroadPhase& broad_phase = space_.broad_phase();
  const BroadPhase::Proxy* own = broad_phase.watchers().empty() ? nullptr : space_.proxy(actor);
  if (own == nullptr || (!own->reports_hits && !is_motion)) {
    return;
  }
  const Meshes& meshes = space_.meshes();
  const Mesh* map = own->reports_hits && response(*own, Meshes::map_collider) == Response::block
                        ? meshes.map_mesh()
                        : nullptr;
  // What moves by less than its own width cannot get right through anything.
  if (map == nullptr && length_of(way) <= std::ranges::min(widen(own->solid.bounds.high) -
                                                           widen(own->solid.bounds.low))) {
    return;
  }
  const Flight flight(own->solid, way);
  boost::container::small_vector<std::pair<std::int64_t, std::uint32_t>, 8> crossed;
  const auto note = [&](std::optional<std::int64_t> distance, ActorId other) {
    if (distance) {
      crossed.emplace_back(*distance, other.value);
    }
  };
  broad_phase.query(flight.bounds(), channel::all, [&](const BroadPhase::Proxy& other) {
    const ActorId id = other.solid.actor;
    if (id != actor && (own->reports_hits || other.reports_hits) &&
        response(*own, other) == Response::block) {
      note(other.is_hull ? flight.crosses(meshes.hull_of(id)) : flight.crosses(other.solid), id);
    }
  });
  if (map != nullptr) {
    note(flight.crosses(*map), meshes.map_actor());
    note(flight.meets_more_of(*map), meshes.map_actor());
  }
  std::ranges::sort(crossed);
  for (const auto& [distance, other] : crossed) {
    report_begun({actor, {{other}}, true});
  }
}

}  // namespace reprise::detail
