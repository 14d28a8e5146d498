#pragma once

#include "bodies/joints.hpp"

namespace reprise::detail::physics {

/// Turns each `Chassis`'s wheels into forces, which then act through all of the tick.
class Vehicles {
 public:
  Vehicles(const DynamicsContext& context, Participants& participants, const Joints& joints,
           Solver& solver);

  /// Raises an error for a `Chassis` on what is no body.
  void check_bodies(const Require& require) const;

  void drive_all();

 private:
  /// Where a wheel meets the ground.
  struct Footprint {
    const Wheel* wheel = nullptr;
    Participant* ground = nullptr;  ///< null for the map
    Point point{};
    Point normal{};
    std::int64_t pressed_in = 0;  ///< its spring
  };
  using Footprints = Few<Footprint, 8>;

  Footprints find_ground(const Participant& body, std::uint32_t row);
  std::optional<Footprint> cast(const Wheel& wheel, const Point& from, const Point& down,
                                std::int64_t length, const Mesh* map) const;
  void push(const Participant& body, const Chassis& chassis, const Footprints& prints);

  const Entities& entities_;
  Space& space_;
  Participants& participants_;
  const Joints& joints_;
  Solver& solver_;
  std::int64_t tick_rate_;
  const Rows<RigidBody> bodies_;
  Rows<Chassis> chassis_;
  std::vector<Participant*> nearby_;  ///< scratch space
};

}  // namespace reprise::detail::physics
