#pragma once

#include "training/seat_sight.hpp"

namespace reprise::training {

/// A seat's gain in score over its rivals' mean, of the scores that it is sent. At the end it also
/// gets 1 for a win, or -1 if others won.
class DefaultReward {
 public:
  /// Since the last call.
  float earned(const Simulation& simulation, const EngineTables& tables, SeatId seat);

 private:
  std::uint64_t revision_ = 0;
  std::optional<double> lead_;
};

}  // namespace reprise::training
