#pragma once

#include <memory>
#include <vector>

#include "reprise/replica.hpp"

namespace reprise {

class Simulation;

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
  std::vector<std::optional<std::uint64_t>> revisions_;
  std::vector<std::uint32_t> order_;
};

}  // namespace reprise
