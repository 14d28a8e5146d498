#pragma once

#include <vector>

#include "replication/capture.hpp"
#include "reprise/replica.hpp"

namespace reprise {

/// Shows seats just what a client with no byte budget would be sent, with no encoding in between.
class LocalFeed {
 public:
  /// No seats make a spectator. The simulation must outlive this.
  LocalFeed(const Simulation& simulation, std::vector<SeatId> seats);

  /// Catches up with the simulation's last tick. Tables that have not changed cost nothing.
  const Replica& update();
  const Replica& replica() const { return replica_; }

 private:
  const Simulation* simulation_;
  std::vector<SeatId> seats_;
  Replica replica_;
  CaptureHistory history_;
};

}  // namespace reprise
