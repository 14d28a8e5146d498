#include "replication/event_feed.hpp"

#include "game/sent_event.hpp"

namespace reprise {

bool EventFeed::write(const EventHistory& history, std::span<const SeatId> seats, Room room,
                      Bytes& batch) {
  thread_local EventBatchWriter writer;
  writer.start(assured_);
  Tick end = history.end_tick();
  bool reliable = end - assured_ >= heartbeat_;
  for (const EventHistory::Entry& entry : history.since(next_)) {
    if ((!entry.to_all && !is_among(seats, {entry.seats.data(), entry.seats.size()})) ||
        (entry.droppable && writer.size() >= room.droppable)) {
      continue;
    }
    // A client counts in whole ticks.
    if (writer.size() >= room.reliable && entry.tick != writer.last_tick()) {
      end = entry.tick;
      break;
    }
    writer.add(entry.tick, {entry.encoded.data(), entry.encoded.size()});
    reliable |= !entry.droppable;
  }
  if (reliable || writer.size() != 0) {
    writer.finish(end, batch);
  }
  next_ = end;
  assured_ = reliable ? end : assured_;
  return reliable;
}

}  // namespace reprise
