#pragma once

// Rigid bodies, joints and vehicles, in metres, kilograms, seconds and radians. Call `add_physics`
// to have them. They move after the game's systems, on each tick.

#include "reprise/geometry.hpp"
#include "reprise/world.hpp"

namespace reprise {

enum class BodyKind : std::uint8_t {
  dynamic,    ///< moved by gravity, forces, and all that it meets
  kinematic,  ///< moved by its own velocity and spin alone
  fixed,      ///< scenery with a friction and a restitution of its own
};
REPRISE_ENUM(BodyKind, dynamic, kinematic, fixed)

/// Some of the world's axes.
struct AxisSet {
  bool x = false;
  bool y = false;
  bool z = false;
};
REPRISE_STRUCT(AxisSet, x, y, z)

/// Makes a body of an actor's `Collider`, with its `Hull` and `Compound`. Any field may be written
/// at any time. The engine writes the actor's `Transform` and `Roll`.
struct RigidBody {
  // A mass or a size outside these is an error.
  static constexpr Fixed min_mass = 0.001_fx;
  static constexpr Fixed max_mass = 1'000'000;
  static constexpr Fixed min_thickness = 0.01_fx;
  static constexpr Fixed max_reach = 64;  ///< from its position
  // It is slowed to these.
  static constexpr Fixed max_speed = 250;
  static constexpr Fixed max_spin = 250;

  Fixed mass = 1;           ///< spread evenly through its shape
  Vec3 velocity{};          ///< of its centre of mass
  Vec3 spin{};              ///< about the world's axes, anticlockwise
  Fixed friction = 0.6_fx;  ///< 0 to 10. Two bodies take the root of their product
  Fixed restitution{};      ///< 0 to 1. Two bodies take the larger
  Fixed damping{};          ///< 0 to 100: how quickly its velocity decays, for each second
  Fixed spin_damping{};
  Fixed gravity_scale = 1;  ///< -100 to 100
  Vec3 force{};             ///< these two act for one tick, and are then cleared
  Vec3 torque{};
  BodyKind kind = BodyKind::dynamic;
  AxisSet
      lock_move{};  ///< `{.z = true}`, with `lock_turn` of x and y, keeps it in an upright plane
  AxisSet lock_turn{};
  bool reports_impacts = false;
  bool can_sleep = true;
  bool asleep = false;  ///< a touch wakes it, or any change that could move it
};
REPRISE_COMPONENT(RigidBody, mass, velocity, spin, friction, restitution, damping, spin_damping,
                  gravity_scale, force, torque, kind, lock_move, lock_turn, reports_impacts,
                  can_sleep, asleep)
REPRISE_REPLICATE_TO_OWNER(RigidBody, velocity, spin)

/// A dynamic body. It is a cube of 1 m unless its collider is given a shape.
struct Prop : Actor {
  static constexpr std::string_view name = "Prop";
  void construct(World& world, ActorId self) const override;
  void begin_play(World& world, ActorId self) const override;
};

/// A body that `reports_impacts` has struck something, at more than 0.25 m/s.
struct Impact {
  ActorId actor;
  ActorId other;
  Vec3 point;
  Vec3 normal;    ///< from `other` to `actor`
  Fixed impulse;  ///< along the normal, in this tick
  Fixed speed;    ///< at which they closed
};
REPRISE_NAMED(Impact, "body:impact", actor, other, point, normal, impulse, speed)

enum class JointKind : std::uint8_t { fixed, distance, ball, hinge };
REPRISE_ENUM(JointKind, fixed, distance, ball, hinge)

/// On an actor of its own, whose position is the pivot. It fastens two bodies as they then stand,
/// and is destroyed with either. It is an error to change its kind or its bodies afterwards.
struct Joint {
  JointKind kind = JointKind::ball;
  ActorId first{};
  ActorId second{};      ///< none for the world
  Text<24> first_tag{};  ///< in a level file, these name the two by their `Tags`
  Text<24> second_tag{};
  Vec3 span{};         ///< distance: from the pivot, on the first, to the other end
  Fixed slack{};       ///< distance: how much shorter it may get. With all its length it is a rope
  Vec3 axis{0, 1, 0};  ///< hinge: in the world
  bool limited = false;  ///< hinge: `angle` keeps from `low` to `high`
  Angle low{};           ///< these two are from -180 to 180 degrees
  Angle high{};
  Fixed motor_speed{};
  Fixed motor_torque{};  ///< the most that the motor gives. With no speed it is friction
  bool collide = false;  ///< whether the two block each other
  Angle angle{};         ///< hinge: how far the first has turned. The engine writes it
};
REPRISE_COMPONENT(Joint, kind, first, second, first_tag, second_tag, span, slack, axis, limited,
                  low, high, motor_speed, motor_torque, collide, angle)

struct Wheel {
  Vec3 mount{};  ///< its centre, in the body's own frame, with the spring pressed right in
  Fixed radius = 0.35_fx;
  bool steers = false;
  bool drives = true;
};
REPRISE_STRUCT(Wheel, mount, radius, steers, drives)

/// Sets a dynamic body on sprung wheels, each of which is a ray. It faces -Z, and never sleeps.
struct Chassis {
  List<Wheel, 8> wheels{};
  Fixed travel = 0.3_fx;   ///< of each spring, up to 8 m
  Fixed frequency = 2;     ///< of its bouncing, up to a twelfth of the tick rate
  Fixed damping = 0.7_fx;  ///< 0 to 1, at which it does not bounce
  Fixed grip = 1.2_fx;     ///< the tyres' friction, 0 to 10
  Fixed lean = 0.3_fx;     ///< how much the tyres tip it: 1 as in life, 0 not at all
  Fixed drive{};           ///< newtons forwards, shared by the wheels that drive
  Fixed brake{};           ///< newtons, shared by all
  Angle steer{};           ///< to the left
  /// What each wheel stands on, if anything. The engine writes it.
  std::array<ActorId, 8> ground{};
};
REPRISE_COMPONENT(Chassis, wheels, travel, frequency, damping, grip, lean, drive, brake, steer,
                  ground)
REPRISE_REPLICATE(Chassis, wheels, travel, steer)

struct PhysicsOptions {
  /// Asked on each tick. Unset, it is 9.81 downwards. Each axis is kept within 100.
  std::function<Vec3(const World&)> gravity{};
  Fixed character_mass = 80;   ///< what a character weighs on a body
  Fixed character_push = 600;  ///< how hard it walks into one, in newtons
  /// For a game whose own code makes no bodies: a match has their state only if its levels do.
  bool only_in_levels = false;
};

/// Declares `Prop`, and the components above with `Roll`, `Hull` and `Compound`. It needs engine
/// rules 2, and a tick rate of at least 20.
void add_physics(Game& game, PhysicsOptions options = {});

/// These act at a point of the world, or else at the centre of mass. They do nothing to an actor
/// that is not a dynamic body, so they may be given whatever a ray has hit.
void apply_impulse(World& world, ActorId actor, Vec3 impulse, std::optional<Vec3> at = {});
void apply_force(World& world, ActorId actor, Vec3 force, std::optional<Vec3> at = {});

/// Spawns the joint's actor. Fails unless it names living bodies.
ActorId add_joint(World& world, Vec3 pivot, const Joint& joint);

}  // namespace reprise
