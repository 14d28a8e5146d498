#pragma once

// From places on the screen to places and actors in the world, as a client draws it.

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "reprise/client.hpp"
#include "reprise/pointing.hpp"

namespace reprise {

/// In the units of `ScreenView::width`, from the window's top left.
struct ScreenPoint {
  double x = 0;
  double y = 0;
};

/// A view in its window. The functions here throw InputError for one that could not be drawn.
struct ScreenView {
  View view;  ///< from `Client::view`, or the program's own
  /// Of the whole window, in pixels or any other square unit. The view fills its viewport.
  double width = 0;
  double height = 0;
  /// Above zero, the view has no perspective, and shows so many metres from top to bottom.
  double orthographic_height = 0;
};

/// What can be pointed at. An actor whose `Appearance` is hidden never can.
struct PickOptions {
  Channels channels = channel::solid;
  std::vector<ActorId> ignore{};  ///< seen through, such as the player's own pawn
  /// Which actors to name. The others are scenery, which gives a point alone. By default it is all
  /// but the classes `Box` and `SpawnPoint`. A map is always scenery.
  std::function<bool(ActorId)> selectable{};
  /// Above zero, a selectable actor with no `Collider` counts as a sphere of this radius.
  Fixed bare_radius{};
  std::optional<Fixed> ground = Fixed(0);  ///< the height of the plane behind all else
  Fixed reach = 2000;                      ///< metres from the camera
};

/// The first actor under a place on the screen, and the point on it; or else the point on the
/// ground. None for the sky, and outside the viewport. It sees out of a shape that it starts in.
std::optional<Pointing> pick(const ScreenView& screen, ScreenPoint at, std::span<const Pose> scene,
                             const Replica& replica, const PickOptions& options = {});

/// The selectable actors whose centres are drawn within a rectangle, even behind others, in the
/// order of `scene`. The corners are any two opposite ones.
std::vector<ActorId> pick_within(const ScreenView& screen, ScreenPoint corner, ScreenPoint opposite,
                                 std::span<const Pose> scene, const Replica& replica,
                                 const PickOptions& options = {});

/// Where a point is drawn, which may be outside the viewport. None if it is behind the camera.
std::optional<ScreenPoint> to_screen(const ScreenView& screen, Vec3 point);

}  // namespace reprise
