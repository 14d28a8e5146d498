#pragma once

#include "replica/event_content.hpp"
#include "reprise/client.hpp"
#include "wire/messages.hpp"

namespace reprise {

/// The events and chat that have come and are yet to be read. It outlives links, so that no event
/// comes twice.
class Inbox {
 public:
  /// Where a Hello asks to go on from.
  const wire::Listening& position() const { return position_; }
  void hear(const wire::Welcome& welcome, std::shared_ptr<const StateLayout> layout);
  /// Throws DecodeError.
  void hear_events(ByteView batch);
  void hear(wire::Said said);

  std::span<const Client::Event> events() const { return events_; }
  std::span<const Client::ChatLine> chat() const { return chat_; }
  void clear();

 private:
  wire::Listening position_;
  std::shared_ptr<const StateLayout> layout_;
  std::vector<Client::Event> events_;
  std::vector<Client::ChatLine> chat_;
};

}  // namespace reprise
