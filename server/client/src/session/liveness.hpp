#pragma once

#include <algorithm>
#include <optional>

#include "transport/connection.hpp"

namespace reprise {

/// Decides when to ping, and when a link that has not closed is dead all the same.
///
/// Silence counts from a ping that got no answer, so a client that was not polled for a while does
/// not blame the server.
class Liveness {
 public:
  enum class Need : std::uint8_t {
    measure,     ///< frames keep the link alive; pings only time it
    keep_alive,  ///< nothing else is being sent
    synchronise,
  };

  Liveness() = default;
  /// The server lets go of a seat after `silence`, unless that is zero.
  Liveness(Instant now, Instant silence, Instant patience) : heard_at_(now), patience_(patience) {
    if (silence != Instant::zero()) {
      keep_alive_ = std::clamp<Instant>(silence / 4, std::chrono::milliseconds(10), keep_alive_);
    }
  }

  void heard(Instant now) {
    heard_at_ = now;
    dead_at_ = Instant::max();
  }
  void pinged(Instant now) {
    pinged_at_ = now;
    dead_at_ = std::min(dead_at_, now + patience_);
  }

  Instant next_ping(Need need) const {
    using std::chrono::milliseconds;
    if (!pinged_at_) {
      return heard_at_;
    }
    if (need == Need::measure) {
      return std::clamp<Instant>(heard_at_ + milliseconds(500), *pinged_at_ + keep_alive_,
                                 *pinged_at_ + milliseconds(2000));
    }
    return *pinged_at_ + (need == Need::keep_alive ? keep_alive_ : keep_alive_ / 4);
  }
  Instant dead_at() const { return dead_at_; }

 private:
  Instant heard_at_{};
  Instant patience_{};
  Instant keep_alive_ = std::chrono::milliseconds(250);
  std::optional<Instant> pinged_at_;
  Instant dead_at_ = Instant::max();
};

}  // namespace reprise
