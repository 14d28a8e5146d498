#pragma once

#include <algorithm>

#include "reprise/state/handles.hpp"

namespace reprise {

/// Keeps a rollback client within so many ticks of the server's last record. Records come in
/// bursts, so to stop at the limit would stutter. It holds the match back by as much as it lately
/// had to.
class LeadLimit {
 public:
  LeadLimit(Tick most, int tick_rate)
      : most_(most), window_(static_cast<Tick>(tick_rate + 1) / 2) {}

  struct Goal {
    Tick ticks = 0;
    Tick skipped = 0;  ///< by which it has just stopped holding back
  };

  /// `known` ticks have records.
  Goal limit(Tick wanted, Tick known) {
    const Tick excess = wanted - std::min(wanted, known + most_);
    const Tick before = held_back_;
    highest_excess_ = std::max(highest_excess_, excess);
    if (wanted - window_began_ >= window_) {
      held_back_ = highest_excess_;
      highest_excess_ = excess;
      window_began_ = wanted;
    }
    // After an outage there is no call to stay behind what is known.
    held_back_ = std::min(std::max(held_back_, excess), wanted - std::min(wanted, known));
    return {wanted - held_back_, before - std::min(before, held_back_)};
  }

 private:
  Tick most_;
  Tick window_;
  Tick window_began_ = 0;
  Tick highest_excess_ = 0;
  Tick held_back_ = 0;
};

}  // namespace reprise
