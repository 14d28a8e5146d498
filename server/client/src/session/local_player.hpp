#pragma once

#include <optional>

#include "session/seat_commands.hpp"
#include "session/seat_frames.hpp"

namespace reprise {

/// One of a client's players. It outlives links.
struct LocalPlayer {
  explicit LocalPlayer(const Bindings& bindings) : input(bindings) {}

  SeatId seat = no_seat;
  wire::Secret secret;
  bool gone = false;
  SeatFrames input;
  SeatCommands commands;
  std::optional<double> pressed_seeing;  ///< the tick in view at the first queued press
};

}  // namespace reprise
