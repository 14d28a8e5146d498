#include "session/inbox.hpp"

#include <utility>

#include "snapshot/event_batch.hpp"

namespace reprise {

void Inbox::hear(const wire::Welcome& welcome, std::shared_ptr<const StateLayout> layout) {
  // A server that has no events may be patched to one that has, and owes none from before.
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
    if (event->tick >= position_.next_tick) {
      append_event(events_, event->tick,
                   std::make_shared<const Client::Event::Content>(
                       Client::Event::Content{layout_, event->type, std::move(event->packed)}));
    }
  }
  position_.next_tick = reader.end();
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
