#include "session/predicted_events.hpp"

#include <algorithm>

namespace reprise {
namespace {

bool is_same_event(const detail::ReceivedEvent::Content& content, std::size_t type,
                   ByteView packed) {
  const auto agrees = [&](const Leaf& leaf) {
    return leaf.kind == Kind::fixed || leaf.kind == Kind::angle ||
           std::ranges::equal(ByteView(content.packed).subspan(leaf.offset, leaf.size),
                              packed.subspan(leaf.offset, leaf.size));
  };
  return content.type == type && std::ranges::all_of(content.layout->events[type].leaves, agrees);
}

}  // namespace

std::vector<PredictedEvents::Open>::iterator PredictedEvents::find(Tick tick, std::size_t type,
                                                                   ByteView packed,
                                                                   bool even_standing) {
  return std::ranges::find_if(open_, [&](const Open& open) {
    return (even_standing || !open.standing) &&
           std::max(tick, open.tick) - std::min(tick, open.tick) <= slack_ &&
           is_same_event(*open.content, type, packed);
  });
}

void PredictedEvents::take_back_from(Tick tick) {
  for (Open& open : open_) {
    open.standing = open.standing && open.tick < tick;
  }
}

bool PredictedEvents::recognise(Tick tick, std::size_t type, ByteView packed) {
  const auto found = find(tick, type, packed, false);
  if (found == open_.end()) {
    return false;
  }
  found->tick = tick;
  found->standing = true;
  return true;
}

PredictedEvents::Event PredictedEvents::announce(Tick tick,
                                                 std::shared_ptr<const Event::Content> content) {
  open_.push_back({content, tick, ++last_number_});
  return {std::move(content), tick, 0, Event::Stage::predicted, last_number_};
}

std::uint32_t PredictedEvents::confirm(Tick tick, const Event::Content& content) {
  const auto found = find(tick, content.type, content.packed, true);
  if (found == open_.end()) {
    return 0;
  }
  const std::uint32_t number = found->number;
  open_.erase(found);
  return number;
}

void PredictedEvents::cancel_before(Tick tick, std::vector<Event>& cancelled) {
  std::erase_if(open_, [&](const Open& open) {
    const bool is_past = open.tick < tick && tick - open.tick > slack_;
    if (is_past) {
      cancelled.emplace_back(open.content, open.tick, 0, Event::Stage::cancelled, open.number);
    }
    return is_past;
  });
}

}  // namespace reprise
