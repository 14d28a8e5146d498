#pragma once

#include <span>

#include "reprise/client.hpp"

namespace reprise {

/// What a client draws, and where one player looks.
struct PlayerScene {
  const Replica& replica;
  std::span<const Pose> poses;  ///< in spawn order
  ControllerId player;
  ControlRotation aim;
};

/// `poses` are in spawn order.
std::optional<Transform> place_in(std::span<const Pose> poses, ActorId actor);

/// A view, and how it came about.
struct SceneView {
  View view;
  std::optional<Shot> shot;  ///< none until there has been something to show
  ActorId target;
};

/// As `Director::update`, with actors where they are drawn and not where the server last had them.
SceneView follow_scene(Director& director, const PlayerScene& scene, double seconds);

}  // namespace reprise
