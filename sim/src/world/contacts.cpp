// Step 7 of the tick: compares the pairs that touch with those that touched on the last.

#include <algorithm>

#include "world/engine.hpp"

namespace reprise::detail {
namespace {

/// Things that block each other come to rest a hair apart, so a millimetre counts as touching.
constexpr std::int64_t touching_gap = 64;

void find_contacts(BroadPhase& broad_phase, std::vector<Contact>& found) {
  found.clear();
  for (const std::uint32_t slot : broad_phase.watchers()) {
    const BroadPhase::Proxy& watcher = broad_phase[slot];
    const Solid& solid = watcher.solid;
    broad_phase.around(slot, solid.bounds.grown(touching_gap), [&](const BroadPhase::Proxy& other) {
      const Response met = response(watcher, other);
      const bool blocking = met == Response::block;
      if ((blocking ? watcher.reports_hits : met == Response::overlap) &&
          within(solid, other.solid, blocking ? touching_gap : 0)) {
        const auto [first, second] = std::minmax(solid.actor, other.solid.actor);
        found.push_back({first, second, blocking});
      }
    });
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
}

void report_begun(Engine& engine, const Contact& contact) {
  if (!contact.blocking) {
    engine.emit(OverlapBegan{contact.first, contact.second});
    return;
  }
  for (const Hit hit : {Hit{contact.first, contact.second}, Hit{contact.second, contact.first}}) {
    if (engine.colliders.at(hit.actor.value).reports_hits) {
      engine.emit(hit);
    }
  }
}

}  // namespace

void Engine::report_contacts() {
  const std::vector<Contact>& present = scratch_contacts;
  find_contacts(broad_phase, scratch_contacts);
  const std::span<const Contact> past(contacts.table().read<Contact>(), contacts.size());
  if (std::ranges::equal(past, present)) {
    return;
  }
  for (const Contact& contact : past) {
    if (!contact.blocking && !std::binary_search(present.begin(), present.end(), contact)) {
      emit(OverlapEnded{contact.first, contact.second});
    }
  }
  for (const Contact& contact : present) {
    if (!std::binary_search(past.begin(), past.end(), contact)) {
      report_begun(*this, contact);
    }
  }
  contacts.table().clear();
  for (const Contact& contact : present) {
    contacts.add(contacts.size(), contact);
  }
}

}  // namespace reprise::detail
