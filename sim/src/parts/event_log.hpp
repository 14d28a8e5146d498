#pragma once

#include <span>
#include <vector>

#include "game/layout.hpp"
#include "game/sent_event.hpp"

namespace reprise::detail {

/// One tick's events in order: the queue that handlers hear, and then the log that observers read.
class EventLog {
 public:
  /// Makes room for a busy tick of a world of so many entities.
  EventLog(const MatchConfig& config, const Layout& layout, std::size_t entities);

  template <class Event>
  void emit(const Event& event) {
    emit(row_type<Event>, &event);
  }
  void emit(const RowType& type, const void* event);
  /// Also delivers what the handlers emit.
  void deliver(World& world) {
    if (delivered_ != entries_.size()) {
      deliver_pending(world);
    }
  }

  /// Forgets the last tick's events. Those emitted since it ended belong to the new one.
  void open_tick();
  void close_tick() { closed_ = entries_.size(); }
  void clear();
  std::span<const EventView> views() const;
  std::span<const SentEvent> sent() const;

 private:
  struct Entry {
    std::size_t type = 0;
    std::size_t offset = 0;
    bool to_all = false;
    std::uint32_t first_recipient = 0;
    std::uint32_t recipient_count = 0;
  };

  void deliver_pending(World& world);
  EventView view_of(const Entry& entry) const;

  const MatchConfig& config_;
  std::span<const EventEntry> types_;
  std::vector<Entry> entries_;
  std::vector<std::byte> packed_;
  std::vector<SeatId> recipients_;
  std::vector<std::uint64_t> unpacked_;
  std::size_t limit_ = 0;
  std::size_t delivered_ = 0;
  std::size_t closed_ = 0;
  mutable std::vector<EventView> views_;
  mutable std::vector<SentEvent> sent_;
};

}  // namespace reprise::detail
