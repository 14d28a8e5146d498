#pragma once

#include "bodies/joints.hpp"

namespace reprise::detail::physics {

/// Writes what the solver came to into the state, and puts to sleep what has settled.
class Outcome {
 public:
  Outcome(const DynamicsContext& context, Participants& participants, const Joints& joints,
          const Solver& solver);

  void store();

 private:
  struct Move {
    Participant* body;
    Point travel;
    Posture before{};
    bool has_moved = false;
  };

  Point travel_of(const Participant& body) const;
  /// The share of a body's travel, in `unit`s, that leaves its core in front of all scenery.
  std::int64_t clear_share(const Participant& body, const Point& travel);
  void write(Move& move);
  std::uint32_t island_of(std::uint32_t mover);
  void fall_asleep();

  Space& space_;
  Rules& rules_;
  Participants& participants_;
  const Joints& joints_;
  const Solver& solver_;
  std::int64_t tick_rate_;
  Rows<Transform> transforms_;
  Rows<Roll> rolls_;
  Rows<RigidBody> bodies_;
  Rows<BodyState> states_;

  // Scratch space
  std::vector<Move> moves_;
  std::vector<std::uint32_t> islands_;  ///< by mover: another of its island, or itself
  std::vector<std::uint8_t> is_restless_;
  std::vector<ActorId> found_;
};

}  // namespace reprise::detail::physics
