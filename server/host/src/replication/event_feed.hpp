#pragma once

#include <chrono>

#include "replication/event_history.hpp"

namespace reprise {

/// A client hears this often how far it has come, even with no event, so that it need not ask for
/// an age of history when it reconnects.
inline constexpr std::chrono::seconds event_heartbeat{2};

/// How far one connection has been sent a match's events.
class EventFeed {
 public:
  /// About how large a batch may grow.
  struct Room {
    std::size_t reliable = 32'000;  ///< later ticks wait for the next batch
    std::size_t droppable = 1'000;  ///< the rest of these are left out
  };
  static constexpr Room unlimited{SIZE_MAX, SIZE_MAX};

  EventFeed(Tick from, int tick_rate)
      : next_(from),
        assured_(from),
        heartbeat_(static_cast<Tick>(event_heartbeat.count() * tick_rate)) {}

  /// The first tick that no batch has covered.
  Tick next_tick() const { return next_; }
  /// Events that it may be due have been forgotten.
  bool has_missed(const EventHistory& history) const { return next_ < history.first_tick(); }

  /// Appends the next batch for a client with these seats, if there is anything to say.
  /// True if it must be sent reliably.
  bool write(const EventHistory& history, std::span<const SeatId> seats, Room room, Bytes& batch);

 private:
  Tick next_;
  Tick assured_;  ///< the end of the last reliable batch, which any later one builds on
  Tick heartbeat_;
};

}  // namespace reprise
