#include "parts/event_log.hpp"

#include <algorithm>

#include "parts/audiences.hpp"

namespace reprise::detail {

EventLog::EventLog(const MatchConfig& config, const Layout& layout, std::size_t entities)
    : config_(config), types_(layout.events), limit_(65536 + (8 * entities)) {
  constexpr std::size_t usual_event_bytes = 32;
  std::size_t largest = 0;
  for (const EventEntry& entry : types_) {
    largest = std::max(largest, entry.type->size);
  }
  unpacked_.resize((largest / sizeof(std::uint64_t)) + 1);
  entries_.reserve(entities);
  views_.reserve(entities);
  packed_.reserve(entities * usual_event_bytes);
}

void EventLog::emit(const RowType& type, const void* event) {
  const auto found = std::ranges::find(types_, &type, &EventEntry::type);
  if (found == types_.end()) {
    fail("the event " + in_quotes(type.name) +
         " is not declared: list it with Game::mode, Game::on or Game::events");
  }
  if (entries_.size() == limit_) {
    fail("more than " + std::to_string(limit_) + " events in one tick, the last of them " +
         in_quotes(type.name) + ": does a handler emit what it hears?");
  }
  const std::size_t offset = packed_.size();
  entries_.push_back({static_cast<std::size_t>(found - types_.begin()), offset});
  packed_.resize(offset + type.packed_size);
  type.pack(event, 1, packed_.data() + offset);
}

void EventLog::deliver_pending(World& world) {
  while (delivered_ < entries_.size()) {
    Entry& entry = entries_[delivered_++];
    const EventEntry& event = types_[entry.type];
    if (event.handlers.empty() && !event.recipients) {
      continue;
    }
    // A copy, since a handler that emits may move the log.
    event.type->unpack(unpacked_.data(), 1, packed_.data() + entry.offset);
    if (event.recipients) {
      // Now, since a handler may destroy what decides who sees it.
      entry.first_recipient = static_cast<std::uint32_t>(recipients_.size());
      entry.to_all = RecipientList::append(world, config_,
                                           event.recipients(world, unpacked_.data()), recipients_);
      entry.recipient_count =
          static_cast<std::uint32_t>(recipients_.size()) - entry.first_recipient;
    }
    for (const auto& handler : event.handlers) {
      handler(world, unpacked_.data());
    }
  }
}

void EventLog::open_tick() {
  if (closed_ == entries_.size()) {
    clear();
    return;
  }
  entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(closed_));
  delivered_ -= closed_;
  closed_ = 0;
}

void EventLog::clear() {
  entries_.clear();
  packed_.clear();
  recipients_.clear();
  delivered_ = 0;
  closed_ = 0;
}

EventView EventLog::view_of(const Entry& entry) const {
  return {entry.type, {packed_.data() + entry.offset, types_[entry.type].type->packed_size}};
}

std::span<const EventView> EventLog::views() const {
  views_.resize(closed_);
  for (std::size_t i = 0; i < closed_; ++i) {
    views_[i] = view_of(entries_[i]);
  }
  return views_;
}

std::span<const SentEvent> EventLog::sent() const {
  sent_.clear();
  for (const Entry& entry : std::span(entries_).first(closed_)) {
    if (entry.to_all || entry.recipient_count != 0) {
      sent_.push_back(
          {view_of(entry), types_[entry.type].droppable, entry.to_all,
           std::span(recipients_).subspan(entry.first_recipient, entry.recipient_count)});
    }
  }
  return sent_;
}

}  // namespace reprise::detail
