#pragma once

#include <cstdint>
#include <optional>

#include "reprise/math/vector.hpp"
#include "reprise/state/handles.hpp"
#include "reprise/state/name.hpp"

namespace reprise {

/// Colliders lie within this many metres of the origin on each axis, and are no larger.
inline constexpr Fixed world_extent = 8192;
inline constexpr Fixed max_radius = 1024;

/// All that lies within `radius` of an axis-aligned box, the core. A box has no radius, a sphere
/// no core, and an upright capsule a core that is a line, so one piece of geometry serves all.
struct Shape {
  Vec3 core;  ///< half extents
  Fixed radius;

  static constexpr Shape sphere(Fixed radius) { return {{}, radius}; }
  /// `height` is from tip to tip.
  static constexpr Shape capsule(Fixed radius, Fixed height) {
    return {{0, max((height / 2) - radius, 0), 0}, radius};
  }
  /// `size` is from face to face.
  static constexpr Shape box(Vec3 size) { return {size / 2, 0}; }

  constexpr Vec3 half_size() const { return core + Vec3{radius, radius, radius}; }
  friend constexpr bool operator==(const Shape&, const Shape&) = default;
};

/// A set of up to 16 channels, one bit each.
using Channels = std::uint16_t;

/// Bits 3 to 7 are kept for the engine.
namespace channel {
inline constexpr Channels none = 0;
inline constexpr Channels scenery = 1U << 0;
inline constexpr Channels pawn = 1U << 1;
inline constexpr Channels trigger = 1U << 2;
inline constexpr Channels all = 0xFFFF;
inline constexpr Channels solid = all & ~trigger;
/// The game's own channels, from 0 to 7.
constexpr Channels game(int number) {
  if (number < 0 || number > 7) {
    fail("a game's own channels are numbered from 0 to 7");
  }
  return static_cast<Channels>(1U << (8 + number));
}
}  // namespace channel

/// How two colliders meet, weakest first.
enum class Response : std::uint8_t { ignore, overlap, block };

/// An actor's shape, and how it meets others. It turns with the actor only with a `Roll`, a `Hull`
/// or a `Compound`.
struct Collider {
  Shape shape;
  Vec3 offset;  ///< from the actor's position to the shape's centre
  Channels channel = channel::scenery;
  Channels blocks = channel::solid;
  Channels overlaps = channel::none;
  /// Report a `Hit` whenever this comes to touch something that it blocks, however it was moved.
  bool reports_hits = false;

  /// Blocks nothing, and reports the actors on these channels as they enter and leave.
  static constexpr Collider trigger(Shape shape, Channels with = channel::pawn) {
    return {shape, {}, channel::trigger, channel::none, with};
  }
};

/// A pair takes the stronger of its two responses. It reads a collider's three sets of channels.
template <class A = Collider, class B = Collider>
constexpr Response response(const A& a, const B& b) {
  if (((a.blocks & b.channel) | (b.blocks & a.channel)) != 0) {
    return Response::block;
  }
  return ((a.overlaps & b.channel) | (b.overlaps & a.channel)) != 0 ? Response::overlap
                                                                    : Response::ignore;
}

/// A shape at a place.
struct Body {
  ActorId actor;
  Vec3 centre;
  Shape shape;
};

/// A line to search along.
struct Ray {
  Vec3 origin;
  Vec3 direction;  ///< a unit vector
  Fixed length;
};

/// Where a ray or a sweep met an actor.
struct RayHit {
  ActorId actor;
  Fixed distance;  ///< zero if the ray starts inside
  Vec3 point;      ///< for a sweep, the sphere's centre
  Vec3 normal;
  Name surface{};  ///< a map's material or a hull's `surface`, as in `Name("metal")`
};

/// True for shapes that only touch, too.
bool overlaps(const Body& a, const Body& b);

/// Where a sphere of `radius` that travels along `ray` first meets `body`. Radius 0 is a ray cast.
std::optional<RayHit> cast(const Ray& ray, Fixed radius, const Body& body);

}  // namespace reprise
