#pragma once

// Names that the release left free, and that a game is likely to have taken. Each is used as well
// as declared, because a clash shows only where a name is looked up.

#include "released_headers.hpp"

using namespace reprise;

constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z), (a.x * b.y) - (a.y * b.x)};
}
static_assert(cross(Vec3{1, 0, 0}, Vec3{0, 1, 0}) == Vec3{0, 0, 1});

struct Quaternion {
  Fixed w = 1;
  Vec3 axis;
};
REPRISE_COMPONENT(Quaternion, w, axis)
REPRISE_REPLICATE(Quaternion, w, axis)

struct Path {
  Vec3 goal;
  std::int32_t steps = 0;
};
REPRISE_COMPONENT(Path, goal, steps)
REPRISE_REPLICATE(Path, goal, steps)

struct RigidBody {
  Fixed mass = 1;
  Vec3 momentum;
};
REPRISE_COMPONENT(RigidBody, mass, momentum)
REPRISE_REPLICATE(RigidBody, mass, momentum)
