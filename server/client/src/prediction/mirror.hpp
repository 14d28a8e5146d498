#pragma once

#include "reprise/replica.hpp"
#include "reprise/simulation.hpp"

namespace reprise {

/// A replica of a simulation in this process. It has the whole of each replicated table.
class Mirror {
 public:
  /// The replica has the simulation's description.
  explicit Mirror(Replica empty)
      : replica_(std::move(empty)), revisions_(replica_.description().tables.size()) {}

  /// Give it the same simulation each time.
  void update(const Simulation& simulation);
  const Replica& replica() const { return replica_; }

 private:
  Replica replica_;
  std::vector<std::uint64_t> revisions_;
  std::vector<std::uint32_t> order_;
};

}  // namespace reprise
