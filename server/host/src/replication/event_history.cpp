#include "replication/event_history.hpp"

#include <algorithm>

#include "replication/shared_layout.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

std::size_t memory_of(const EventHistory::Entry& entry) {
  return sizeof entry + entry.encoded.size() + (entry.seats.size() * sizeof(SeatId));
}

}  // namespace

EventHistory::EventHistory(const Description& description, Tick first)
    : layout_(shared_state_layout(description)),
      first_(layout_->sends_events ? first : 0),
      end_(first),
      first_droppable_(first) {}

void EventHistory::add(const Simulation& simulation) {
  thread_local Bytes encoded;
  end_ = simulation.ticks();
  for (const SentEvent& sent : inspection::sent_events(simulation)) {
    encoded.clear();
    encode_event(*layout_, sent.event.type, sent.event.packed.data(), encoded);
    Entry& entry = entries_.emplace_back(Entry{end_ - 1, sent.droppable, sent.to_all});
    entry.seats.assign(sent.seats.begin(), sent.seats.end());
    entry.encoded.assign(encoded.begin(), encoded.end());
    bytes_ += memory_of(entry);
  }
  while (bytes_ > max_bytes) {
    forget_oldest();
  }
}

void EventHistory::forget_oldest() {
  const Entry& oldest = entries_.front();
  first_ = oldest.droppable ? first_ : oldest.tick + 1;
  bytes_ -= memory_of(oldest);
  entries_.pop_front();
}

void EventHistory::forget_before(Tick tick) {
  while (!entries_.empty() && entries_.front().tick < tick) {
    forget_oldest();
  }
}

void EventHistory::forget_droppable_before(Tick tick) {
  if (tick <= first_droppable_) {
    return;
  }
  const auto from = std::ranges::lower_bound(entries_, first_droppable_, {}, &Entry::tick);
  const auto is_spent = [&](const Entry& entry) {
    const bool spent = entry.droppable && entry.tick < tick;
    bytes_ -= spent ? memory_of(entry) : 0;
    return spent;
  };
  entries_.erase(std::remove_if(from, entries_.end(), is_spent), entries_.end());
  first_droppable_ = tick;
}

std::ranges::subrange<std::deque<EventHistory::Entry>::const_iterator> EventHistory::since(
    Tick tick) const {
  return {std::ranges::lower_bound(entries_, tick, {}, &Entry::tick), entries_.end()};
}

}  // namespace reprise
