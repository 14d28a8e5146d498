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

 private:
  void find_present();
  void report_begun(const Contact& contact);

  Space& space_;
  EventLog& events_;
  const Rows<Collider> colliders_;
  Rows<Contact> contacts_;
  std::vector<Contact> present_;  ///< scratch space
};

}  // namespace reprise::detail
