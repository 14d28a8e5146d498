#pragma once

#include "hosting/event_window.hpp"
#include "hosting/match_parts.hpp"
#include "hosting/seat.hpp"

namespace reprise::hosting {

/// The events that one match keeps for its clients: where each starts, and when they may go.
class EventPost {
 public:
  /// `past` is what a resumed match has played again.
  EventPost(const MatchParts& match, const StepMode& step, std::optional<EventHistory> past);

  const EventHistory& history() const { return history_; }
  /// A feed that takes up where the client says that it left off.
  EventFeed feed_for(const wire::Listening& listening, std::span<Seat* const> seats,
                     std::uint32_t epoch) const;

  void after_tick() { history_.add(match_.simulation); }
  /// Every connection has been sent the events before this tick.
  void forget_before(Tick tick);

 private:
  const MatchParts& match_;
  Tick window_;
  Tick began_;  ///< this process's first tick
  EventHistory history_;
};

}  // namespace reprise::hosting
