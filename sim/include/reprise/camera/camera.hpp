#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "reprise/collision/shapes.hpp"
#include "reprise/state/containers.hpp"

namespace reprise {

class World;
namespace detail {
class Stage;
}  // namespace detail

/// What turns a shot.
enum class Steering : std::uint8_t {
  aim,     ///< the controller's aim
  facing,  ///< the target's yaw, as for a camera behind a vehicle
  fixed,   ///< nothing: `yaw` and `pitch` alone
};

/// One camera rig. The camera stands `distance` behind a pivot, and looks through it.
struct Shot {
  std::int16_t priority = 0;
  Steering steering = Steering::aim;
  bool follows = true;  ///< if false, `pivot` is a place in the world
  ActorId target;       ///< none follows the controller's pawn
  Vec3 pivot;           ///< from the target: x to the shot's right, y up, z behind
  Fixed distance;
  Angle yaw;                            ///< added to the steering
  Angle pitch;                          ///< added to the steering
  Angle field_of_view = 70_deg;         ///< vertical
  Fixed damping;                        ///< seconds for the pivot to close most of a gap
  Fixed blend = 0.25_fx;                ///< seconds to blend to this shot
  Channels blocked_by = channel::none;  ///< what pulls the camera in

  friend constexpr bool operator==(const Shot&, const Shot&) = default;
};

/// From the eyes of a character of the default height.
constexpr Shot first_person() {
  Shot shot;
  shot.pivot.y = 1.65_fx;
  return shot;
}

/// From 4 m behind, orbiting with the aim.
constexpr Shot third_person(Channels blocked_by = channel::none) {
  Shot shot;
  shot.pivot.y = 1.4_fx;
  shot.distance = 4;
  shot.damping = 0.1_fx;
  shot.blocked_by = blocked_by;
  return shot;
}

/// A player's shots: a component of its controller. The highest priority shows, and of equals the
/// last. With no shot a player sees in first person.
struct CameraChannel {
  List<Shot, 4> shots;
};

/// A part of the screen, from 0 to 1, from the top left.
struct Viewport {
  Fixed x;
  Fixed y;
  Fixed width = 1;
  Fixed height = 1;

  friend constexpr bool operator==(const Viewport&, const Viewport&) = default;
};

/// What a client draws from. Views are never state, so they cannot change a match.
struct View {
  Vec3 position;
  Angle yaw;
  Angle pitch;
  Angle field_of_view = 70_deg;  ///< vertical
  Viewport viewport;
};

/// A player's view with no damping or blending. None if its shot has nothing to follow.
std::optional<View> view_of(const World& world, ControllerId player);

/// Follows one player's channel from frame to frame, with damping and blending.
class Director {
 public:
  /// `seconds` is the time since the last call. With nothing to follow, the last view stays.
  View update(const World& world, ControllerId player, Fixed seconds);

 private:
  friend detail::Stage;

  std::optional<Shot> shot_;
  ActorId target_;
  Vec3 pivot_;
  View shown_;
  View blend_from_;
  Fixed blend_left_;
};

/// Shares a screen among up to four local seats: two are stacked, three or four take quarters.
struct SplitScreen {
  /// Starts in seat order. More than four is an error.
  explicit SplitScreen(std::span<const SeatId> seats);
  /// A seat that is not in `order` is an error.
  Viewport viewport(SeatId seat) const;

  std::vector<SeatId> order;  ///< from the top left; a game may rearrange it
};

}  // namespace reprise
