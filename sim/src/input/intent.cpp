#include "reprise/input/intent.hpp"

namespace reprise {

Vec3 MoveIntent::world_direction() const {
  if (move == Vec2{}) {
    return {};
  }
  const Vec2 step = clamp_length(move, 1);
  const Fixed sine = sin(yaw);
  const Fixed cosine = cos(yaw);
  return {(step.x * cosine) - (step.y * sine), 0, -(step.x * sine) - (step.y * cosine)};
}

}  // namespace reprise
