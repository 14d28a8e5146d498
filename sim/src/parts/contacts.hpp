#pragma once

#include <vector>

#include "parts/event_log.hpp"
#include "parts/space.hpp"

namespace reprise::detail {

/// Compares the pairs that touch with those that touched on the last tick, and emits the changes.
class Contacts {
 public:
  Contacts(Store& store, Space& space, EventLog& events);

  void report();
  /// Emits a `Hit` for what an actor has passed clean through on its `way`. What it
  /// touches at either end is for `report`. Unless it `is_motion`, only its own hits count.
  void report_crossed(ActorId actor, const Point& way, bool is_motion);

 private:
  bool meets(const BroadPhase::Proxy& a, const BroadPhase::Proxy& b, std::int64_t gap) const;
  bool meets(const BroadPhase::Proxy& a, const Mesh& b, std::int64_t gap) const;
  void find_present();
  void report_begun(const Contact& contact);

  Space& space_;
  EventLog& events_;
  const Rows<Collider> colliders_;
  Rows<Contact> contacts_;
  std::vector<Contact> present_;  ///< scratch space
};

}  // namespace reprise::detail
