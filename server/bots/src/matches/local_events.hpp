#pragma once

#include "game/sent_event.hpp"
#include "replica/event_content.hpp"

namespace reprise {

/// A tick's events as clients would be sent them, each made once for all the seats that get it.
class LocalEvents {
 public:
  /// The simulation must outlive this.
  explicit LocalEvents(const Simulation& simulation);

  /// Takes those of the last tick.
  void update();
  void append_for(SeatId seat, std::vector<detail::ReceivedEvent>& events) const;

 private:
  const Simulation* simulation_;
  std::shared_ptr<const StateLayout> layout_;
  std::span<const SentEvent> sent_;
  std::vector<std::shared_ptr<const detail::ReceivedEvent::Content>> contents_;  ///< beside `sent_`
};

}  // namespace reprise
