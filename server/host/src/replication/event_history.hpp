#pragma once

#include <boost/container/small_vector.hpp>
#include <deque>
#include <ranges>

#include "snapshot/event_batch.hpp"

namespace reprise {

class Simulation;

/// A match's recent events for clients, each encoded once, and kept for those who come back.
class EventHistory {
 public:
  /// Past this, the oldest are forgotten even if a client has not had them.
  static constexpr std::size_t max_bytes = std::size_t{8} << 20U;

  struct Entry {
    Tick tick = 0;
    bool droppable = false;
    bool to_all = false;
    boost::container::small_vector<SeatId, 4> seats;  ///< otherwise, as in SentEvent
    boost::container::small_vector<std::byte, 32> encoded;
  };

  /// It will hold the events from the `first` tick on.
  EventHistory(const Description& description, Tick first);

  /// Takes the events of the tick that was just played.
  void add(const Simulation& simulation);
  void forget_before(Tick tick);
  void forget_droppable_before(Tick tick);

  /// It has every reliable event from the first of these ticks until before the second.
  Tick first_tick() const { return first_; }
  Tick end_tick() const { return end_; }
  std::ranges::subrange<std::deque<Entry>::const_iterator> since(Tick tick) const;

 private:
  void forget_oldest();

  std::shared_ptr<const StateLayout> layout_;
  std::deque<Entry> entries_;
  std::size_t bytes_ = 0;
  Tick first_;
  Tick end_;
  Tick first_droppable_;
};

}  // namespace reprise
