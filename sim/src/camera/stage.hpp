#pragma once

#include <optional>

#include "reprise/gameplay/components.hpp"

namespace reprise::detail {

/// What one player's camera looks at: the world itself, or what a client draws of it.
class Stage {
 public:
  /// The player's part in its own view.
  struct Viewer {
    CameraChannel channel;
    ActorId target;
    ControlRotation aim;
  };

  virtual ~Stage() = default;

  /// None if there is no such player.
  virtual std::optional<Viewer> viewer() const = 0;
  virtual std::optional<Transform> place_of(ActorId actor) const = 0;
  /// How far a sphere gets along the ray before it meets one of these channels, if it does.
  virtual std::optional<Fixed> clearance(const Ray& ray, Fixed radius, Channels channels,
                                         ActorId ignored) const = 0;

  /// As `Director::update`.
  View follow(Director& director, Fixed seconds) const;
  /// What a director last showed.
  static std::optional<Shot> shot_of(const Director& director) { return director.shot_; }
  static ActorId target_of(const Director& director) { return director.target_; }
};

}  // namespace reprise::detail
