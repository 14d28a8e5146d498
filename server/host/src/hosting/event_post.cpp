#include "hosting/event_post.hpp"

#include <algorithm>

namespace reprise::hosting {

EventPost::EventPost(const MatchParts& match, const StepMode& step,
                     std::optional<EventHistory> past)
    : match_(match),
      window_(
          EventWindow(match.context.config.limits, step, match.listing.label.tick_rate).while_away),
      began_(match.simulation.ticks()),
      history_(past ? std::move(*past) : EventHistory(match.simulation.description(), began_)) {}

EventFeed EventPost::feed_for(const wire::Listening& listening, std::span<Seat* const> seats,
                              std::uint32_t epoch) const {
  const Tick now = history_.end_tick();
  Tick from = now;
  if (listening.match_id == match_.listing.label.id) {
    // If the disk was behind, the client has had ticks that a crash took back.
    from = std::min(listening.next_tick, listening.epoch == epoch ? now : began_);
  }
  for (const Seat* seat : seats) {
    // Earlier ones were for another player.
    from = std::max(from, seat == nullptr ? 0 : seat->joined());
  }
  return {std::min(from, now), match_.listing.label.tick_rate};
}

void EventPost::forget_before(Tick tick) {
  const Tick now = history_.end_tick();
  history_.forget_droppable_before(std::min(tick, now));
  // A restart gives every seat its grace anew, so what came before it is kept for that long.
  if (now - began_ > window_) {
    history_.forget_before(std::min(tick, now - window_));
  }
}

}  // namespace reprise::hosting
