#pragma once

#include "replica/event_content.hpp"
#include "reprise/client.hpp"
#include "session/predicted_events.hpp"
#include "wire/messages.hpp"

namespace reprise {

/// The events and chat that have come and are yet to be read. It outlives links, so that no event
/// comes twice.
class Inbox {
 public:
  /// An event that a rollback client has made from the server's records.
  struct Made {
    Tick tick = 0;
    std::size_t type = 0;
    Bytes packed;
  };

  /// Where a Hello asks to go on from.
  const wire::Listening& position() const { return position_; }
  void hear(const wire::Welcome& welcome, std::shared_ptr<const StateLayout> layout);
  /// Throws DecodeError.
  void hear_events(ByteView batch);
  void hear(wire::Said said);
  /// All the events from the last that it has up to the tick `end`.
  void hear_made(std::span<Made> events, Tick end);
  /// There are none before this tick that it has not had.
  void skip_to(Tick end);

  // See PredictedEvents.
  void predict(Tick tick, std::size_t type, ByteView packed);
  void take_back_from(Tick tick) { predicted_.take_back_from(tick); }
  void cancel_predictions() { predicted_.cancel_before(UINT32_MAX, events_); }

  std::span<const Client::Event> events() const { return events_; }
  std::span<const Client::ChatLine> chat() const { return chat_; }
  void clear();

 private:
  void add(Tick tick, std::size_t type, Bytes packed);

  wire::Listening position_;
  std::shared_ptr<const StateLayout> layout_;
  std::vector<Client::Event> events_;
  std::vector<Client::ChatLine> chat_;
  PredictedEvents predicted_;
  std::uint32_t next_index_ = 0;  ///< within the tick `position_.next_tick`
};

}  // namespace reprise
