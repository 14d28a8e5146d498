#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <vector>

#include "replication/capture.hpp"
#include "reprise/math/vector.hpp"

namespace reprise {

/// How much each entity matters to a connection: what the game says, or else how near it is.
class Ranking {
 public:
  /// Where a connection looks from, and what is its own.
  struct Viewer {
    std::vector<std::uint32_t> own;  ///< its controllers and their pawns
    std::vector<Vec3> viewpoints;    ///< they stay while it has no pawn
  };

  /// The simulation must outlive this.
  explicit Ranking(const Simulation& simulation) : simulation_(&simulation) {}

  /// Comes before each connection's questions. `capture` is of the simulation as it stands.
  void follow(const Capture& capture, Seats seats, Viewer& viewer);
  /// From 1 to 100.
  float priority(std::uint32_t key, Seats seats, const Viewer& viewer);

 private:
  struct Place {
    bool placed = false;
    Vec3 centre;
    Vec3 half_size;
  };

  const Place& place_of(EntityId entity);

  const Simulation* simulation_;
  std::uint64_t capture_ = 0;
  boost::unordered_flat_map<std::uint32_t, Place> places_;  ///< of those that were asked about
};

}  // namespace reprise
