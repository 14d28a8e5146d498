#pragma once

#include <vector>

#include "replica/event_content.hpp"

namespace reprise {

/// The events that a rollback client has announced, and that are neither confirmed nor cancelled.
///
/// Playing a tick again may shift an event a little in time and space. So two are the same event if
/// they are close in time, and equal in all but their lengths and angles.
class PredictedEvents {
 public:
  using Event = detail::ReceivedEvent;

  /// Events may shift by so many ticks.
  void set_slack(Tick ticks) { slack_ = ticks; }
  /// What the ticks from this one on gave may or may not happen again.
  void take_back_from(Tick tick);
  /// Whether an event of the predicted match has been announced already.
  bool recognise(Tick tick, std::size_t type, ByteView packed);
  Event announce(Tick tick, std::shared_ptr<const Event::Content> content);
  /// The number of the prediction that an event of the server's bears out, or 0.
  std::uint32_t confirm(Tick tick, const Event::Content& content);
  /// Cancels those that can no longer be confirmed, now that all events before this tick are in.
  void cancel_before(Tick tick, std::vector<Event>& cancelled);

 private:
  struct Open {
    std::shared_ptr<const Event::Content> content;
    Tick tick = 0;
    std::uint32_t number = 0;
    bool standing = true;  ///< the predicted match has it, on `tick`
  };

  std::vector<Open>::iterator find(Tick tick, std::size_t type, ByteView packed,
                                   bool even_standing);

  std::vector<Open> open_;
  std::uint32_t last_number_ = 0;
  Tick slack_ = 0;
};

}  // namespace reprise
