#pragma once

#include "codec/bytes.hpp"
#include "reprise/received_event.hpp"
#include "snapshot/layout.hpp"

namespace reprise {

struct detail::ReceivedEvent::Content {
  std::shared_ptr<const StateLayout> layout;
  std::size_t type = 0;  ///< one that clients are sent
  Bytes packed;
};

/// Adds an event to those that a client has had, and numbers it within its tick.
void append_event(std::vector<detail::ReceivedEvent>& events, Tick tick,
                  std::shared_ptr<const detail::ReceivedEvent::Content> content);

}  // namespace reprise
