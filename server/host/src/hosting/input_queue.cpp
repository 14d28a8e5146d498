#include "hosting/input_queue.hpp"

#include <algorithm>

namespace reprise::hosting {

void InputQueue::push_frame(std::uint32_t sequence, Tick due, std::span<const InputEvent> events) {
  entries_.push_back({sequence, due, static_cast<std::uint16_t>(events.size())});
  events_.insert(events_.end(), events.begin(), events.end());
}

void InputQueue::push_change(SeatChange change) {
  const bool exit =
      change.verb == SeatChange::Verb::leave || change.verb == SeatChange::Verb::forfeit;
  entries_.push_back(
      {.text_bytes = static_cast<std::uint16_t>(change.text.size()), .change = true, .exit = exit});
  text_bytes_ += change.text.size();
  commands_ += change.is_command() ? 1U : 0U;
  changes_.push_back(std::move(change));
}

bool InputQueue::withdraw_leave() {
  if (entries_.empty() || !entries_.back().exit ||
      changes_.back().verb != SeatChange::Verb::leave) {
    return false;
  }
  entries_.pop_back();
  changes_.pop_back();
  return true;
}

InputQueue::Taken InputQueue::take_due(SeatId seat, Tick tick, TickRecord& record) {
  text_credit_ = std::min(text_credit_ + text_bytes_per_tick, most_text_bytes_saved);
  std::size_t count = 0;
  std::size_t events = 0;
  std::size_t changes = 0;
  for (const Entry& entry : entries_) {
    // A record's changes apply before its events, so one that came after events must wait.
    const bool must_wait =
        entry.change ? events > 0 || ++changes > wire::max_changes_per_tick ||
                           entry.text_bytes > text_credit_
                     : entry.due > tick || events + entry.event_count > max_events_per_tick;
    if (must_wait) {
      break;
    }
    events += entry.event_count;
    text_credit_ -= entry.text_bytes;
    ++count;
  }
  return take(count, seat, record);
}

bool InputQueue::has_answer() const {
  return std::ranges::any_of(entries_,
                             [](const Entry& entry) { return !entry.change || entry.exit; });
}

InputQueue::Taken InputQueue::take_answer(SeatId seat, TickRecord& record) {
  std::size_t count = 0;
  for (const Entry& entry : entries_) {
    ++count;
    if (!entry.change || entry.exit) {
      break;
    }
  }
  return take(count, seat, record);
}

InputQueue::Taken InputQueue::take(std::size_t count, SeatId seat, TickRecord& record) {
  Taken taken;
  auto event = events_.begin();
  auto change = changes_.begin();
  for (const Entry& entry : std::span(entries_).first(count)) {
    taken.exit |= entry.exit;
    if (entry.change) {
      text_bytes_ -= entry.text_bytes;
      commands_ -= change->is_command() ? 1U : 0U;
      record.changes.push_back(std::move(*change++));
    } else if (entry.sequence != 0) {
      applied_ = entry.sequence;
      taken.frame = true;
    }
    for (std::size_t i = 0; i < entry.event_count; ++i) {
      record.events.push_back({seat, *event++});
    }
  }
  // A queue holds a few frames, so moving them up is cheaper than a ring would be.
  events_.erase(events_.begin(), event);
  changes_.erase(changes_.begin(), change);
  entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(count));
  return taken;
}

}  // namespace reprise::hosting
