#pragma once

#include "bodies/body_shape.hpp"
#include "parts/dynamics.hpp"
#include "physics/approach.hpp"
#include "physics/solver.hpp"

namespace reprise::detail::physics {

/// An actor that has a part in this tick's physics. Only its `shape` outlasts the tick.
struct Participant {
  enum class Role : std::uint8_t { scenery, character, kinematic, sleeping, awake };

  bool is_dynamic() const { return role >= Role::sleeping; }
  Approach approach_to(const Participant& other) const {
    return {travel - other.travel, swing + other.swing};
  }
  /// All that it may reach in this tick.
  Bounds swept(const Bounds& own) const {
    return own.joined(Bounds::around(widen(own.low) + travel, widen(own.high) + travel, 0))
        .grown(swing);
  }

  std::uint64_t step = 0;  ///< the one that it was last loaded for
  ActorId actor;
  Role role = Role::scenery;
  bool has_searched = false;  ///< all its pairs have been listed
  bool is_refiled = false;    ///< under its whole way
  bool may_sleep = false;
  std::uint32_t slot = 0;
  std::uint32_t row = Table::absent;  ///< of its `RigidBody`
  std::uint32_t mover = 0;            ///< the world's, for one that stands still
  Point travel{};                     ///< if nothing stops it
  std::int64_t swing = 0;             ///< how far turning may take a part of it
  BodyShape shape;
};

/// Reads actors out of the state and into the solver, each as a step first needs it.
class Participants {
 public:
  /// What moves less than this in a tick is searched for by others' margins. Anything faster is
  /// filed under its whole way, until the step ends.
  static constexpr std::int64_t short_travel = 40 * millimetre;

  Participants(const DynamicsContext& context, Solver& solver);

  /// Gives a body the engine's rows, if it lacks them. Raises an error for one that is wrong.
  void enrol(std::uint32_t row, const Require& require);
  /// Starts a step, with the bodies that are on the move.
  void begin(Vec3 gravity, const Require& require);
  /// Has scenery come from where it was. Call it before anything else loads that actor.
  void add_moved(ActorId actor, const Posture& before);

  /// The actor is alive, and has a collider.
  Participant& load(ActorId actor) {
    const std::uint32_t slot = slot_of(actor);
    return slot < kept_.size() && kept_[slot] && kept_[slot]->step == step_
               ? *kept_[slot]
               : load_anew(actor, slot);
  }
  /// Does nothing to any but a sleeping body.
  void wake(Participant& body);
  /// The same, and it stays awake through the tick.
  void keep_awake(Participant& body) {
    wake(body);
    body.may_sleep = false;
  }
  /// Gives it one of its own, even if it stands still.
  std::uint32_t mover_for(Participant& participant);
  /// For the rest of the tick. Both are raw.
  void add_force(const Participant& body, const Point& force, const Point& torque);

  /// It grows as bodies wake.
  std::vector<Participant*>& awake() { return awake_; }
  /// Kinematic bodies, and scenery, that move in this tick.
  std::span<Participant* const> driven() const { return driven_; }
  const Point& gravity() const { return gravity_; }
  const RigidBody* body_of(const Participant& participant) const {
    return participant.row == Table::absent ? nullptr : &bodies_[participant.row];
  }

  // These serve outside a step too.
  bool has_collider(ActorId actor) const {
    return entities_.alive(actor) && colliders_.has(actor.value);
  }
  Orientation orientation_of(ActorId actor) const;
  /// Gives a body's shape, where it stands. Raises an error if it is one that cannot be moved.
  const BodyShape& check_shape(ActorId actor, const Require& require);
  /// Of one kilogram, in the world.
  static Tensor inverse_inertia(const RigidBody& body, const BodyShape& shape);
  static Point freedom(const AxisSet& locked) {
    return {locked.x ? 0 : -1, locked.y ? 0 : -1, locked.z ? 0 : -1};
  }
  /// Raises an error that names the actor.
  void complain(const Require& require, ActorId actor, std::string_view problem) const;

 private:
  std::uint32_t slot_of(ActorId actor) const {
    return space_.slots()[colliders_.table().find(actor.value)];
  }
  Participant& shaped(ActorId actor, std::uint32_t slot);
  Participant& load_anew(ActorId actor, std::uint32_t slot);
  void set_going(Participant& body);
  void look_ahead(Participant& participant);

  Solver& solver_;
  Entities& entities_;
  Space& space_;
  std::int64_t tick_rate_;
  const Rows<Transform> transforms_;
  const Rows<Collider> colliders_;
  const Rows<Character> characters_;
  const Rows<RigidBody> bodies_;
  const Rows<Chassis> chassis_;
  Rows<BodyState> states_;
  Rows<Roll> rolls_;

  std::vector<std::unique_ptr<Participant>> kept_;  ///< by slot in the broad phase
  std::uint64_t step_ = 0;
  Point gravity_{};
  Point fall_{};  ///< what it adds to a velocity in a substep
  std::vector<Participant*> awake_;
  std::vector<Participant*> driven_;
};

}  // namespace reprise::detail::physics
