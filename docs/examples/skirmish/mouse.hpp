#pragma once

#include <reprise/picking.hpp>

#include "skirmish.hpp"

namespace skirmish {

/// A client's controls: drag a rectangle to select units, then click to order them.
class Mouse {
 public:
  explicit Mouse(Client& client) : client_(client) {}

  /// Selects this player's units within the rectangle, and gives how many.
  std::size_t drag(const ScreenView& screen, ScreenPoint from, ScreenPoint to);
  /// Sends them to what is under the pointer. False if none is selected, or that is the sky.
  bool click(const ScreenView& screen, ScreenPoint at);

 private:
  Client& client_;
  List<ActorId, max_units> selected_;
};

}  // namespace skirmish
