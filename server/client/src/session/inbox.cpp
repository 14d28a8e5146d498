#include "session/inbox.hpp"

#include <utility>

#include "snapshot/event_batch.hpp"

namespace reprise {

void Inbox::hear(const wire::Welcome& welcome, std::shared_ptr<const StateLayout> layout) {
  // A server that has no events may be patched to one that has, and owes none from before.
  if (layout_ && layout_->description.events != layout->description.events) {
    cancel_predictions();
  }
  // A frame that comes late moves its events by about so much.
  predicted_.set_slack(static_cast<Tick>(welcome.tick_rate + 9) / 10);
  next_index_ = 0;
  position_ = {welcome.messages ? welcome.match_id : "", welcome.epoch, welcome.events_from};
  layout_ = std::move(layout);
}

void Inbox::hear_events(ByteView batch) {
  if (batch.empty()) {
    return;
  }
  EventBatchReader reader(*layout_, batch);
  // Otherwise it has been overtaken, or has overtaken one that must come first. Only batches of
  // droppable events can do either.
  if (reader.from() > position_.next_tick || reader.end() <= position_.next_tick) {
    return;
  }
  while (std::optional<EventBatchReader::Event> event = reader.next()) {
    add(event->tick, event->type, std::move(event->packed));
  }
  skip_to(reader.end());
}

void Inbox::hear_made(std::span<Made> events, Tick end) {
  for (Made& event : events) {
    add(event.tick, event.type, std::move(event.packed));
  }
  skip_to(end);
}

void Inbox::add(Tick tick, std::size_t type, Bytes packed) {
  if (tick < position_.next_tick) {
    return;
  }
  if (std::exchange(position_.next_tick, tick) != tick) {
    next_index_ = 0;
  }
  auto content = std::make_shared<const Client::Event::Content>(
      Client::Event::Content{layout_, type, std::move(packed)});
  const std::uint32_t prediction = predicted_.confirm(tick, *content);
  events_.emplace_back(std::move(content), tick, next_index_++, Client::Event::Stage::confirmed,
                       prediction);
}

void Inbox::skip_to(Tick end) {
  position_.next_tick = std::max(position_.next_tick, end);
  next_index_ = 0;
  predicted_.cancel_before(position_.next_tick, events_);
}

void Inbox::predict(Tick tick, std::size_t type, ByteView packed) {
  if (tick >= position_.next_tick && !predicted_.recognise(tick, type, packed)) {
    events_.push_back(predicted_.announce(
        tick, std::make_shared<const Client::Event::Content>(
                  Client::Event::Content{layout_, type, {packed.begin(), packed.end()}})));
  }
}

void Inbox::hear(wire::Said said) {
  chat_.push_back({said.seat, std::move(said.name), std::move(said.text), said.team, said.tick,
                   std::move(said.refusal)});
}

void Inbox::clear() {
  events_.clear();
  chat_.clear();
}

}  // namespace reprise
