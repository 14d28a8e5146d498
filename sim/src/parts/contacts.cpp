#include "parts/contacts.hpp"

#include <algorithm>

namespace reprise::detail {
namespace {

/// Things that block each other come to rest a hair apart, so a millimetre counts as touching.
constexpr std::int64_t touching_gap = 64;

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

void Contacts::find_present() {
  present_.clear();
  BroadPhase& broad_phase = space_.broad_phase();
  for (const std::uint32_t slot : broad_phase.watchers()) {
    const BroadPhase::Proxy& watcher = broad_phase[slot];
    const Solid& solid = watcher.solid;
    broad_phase.around(slot, solid.bounds.grown(touching_gap), [&](const BroadPhase::Proxy& other) {
      const Response met = response(watcher, other);
      const bool blocking = met == Response::block;
      if ((blocking ? watcher.reports_hits : met == Response::overlap) &&
          within(solid, other.solid, blocking ? touching_gap : 0)) {
        const auto [first, second] = std::minmax(solid.actor, other.solid.actor);
        present_.push_back({first, second, blocking});
      }
    });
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
    if (colliders_.at(hit.actor.value).reports_hits) {
      events_.emit(hit);
    }
  }
}

}  // namespace reprise::detail
