#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "replication/capture.hpp"
#include "reprise/math/vector.hpp"

namespace reprise {

/// How much each entity of a capture matters to a connection: what the game says, or else how near
/// it is. Entities go by their places in the table `Entity`.
class Ranking {
 public:
  /// The simulation must outlive this.
  explicit Ranking(const Simulation& simulation) : simulation_(&simulation) {}

  /// Gathers what is the same for every connection, from the simulation as it stands.
  void survey(std::span<const std::uint32_t> keys);
  SeatId owner(std::size_t entity) const { return places_[entity].owner; }
  /// Moves `viewpoints` to the seats' pawns. They stay while there are none.
  void follow(Seats seats, std::vector<Vec3>& viewpoints) const;
  /// From 1 to 100.
  double priority(std::size_t entity, Seats seats, std::span<const Vec3> viewpoints) const;

 private:
  struct Place {
    EntityId entity;
    SeatId owner = no_seat;
    bool placed = false;
    Vec3 centre;
    Vec3 half_size;
  };

  Place place_of(EntityId entity) const;

  const Simulation* simulation_;
  std::vector<Place> places_;
};

}  // namespace reprise
