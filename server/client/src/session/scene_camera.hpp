#pragma once

#include <span>

#include "reprise/client.hpp"

namespace reprise {

/// What a client draws, and where one of its seats looks.
struct SeatScene {
  const Replica& replica;
  std::span<const Pose> poses;  ///< in spawn order
  SeatId seat = no_seat;
  ControlRotation aim;
};

/// As `Director::update`, with actors where they are drawn and not where the server last had them.
View follow_scene(Director& director, const SeatScene& scene, Fixed seconds);

}  // namespace reprise
