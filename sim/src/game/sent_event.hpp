#pragma once

#include <algorithm>
#include <span>

#include "reprise/simulation.hpp"

namespace reprise {

/// Whether a client with `held` seats, or a spectator with none, is among `recipients`.
inline bool is_among(std::span<const SeatId> held, std::span<const SeatId> recipients) {
  return held.empty() ? std::ranges::count(recipients, no_seat) != 0
                      : std::ranges::find_first_of(recipients, held) != recipients.end();
}

/// An event of the last tick that some client is to be sent.
struct SentEvent {
  EventView event;
  bool droppable = false;
  bool to_all = false;
  std::span<const SeatId> seats;  ///< otherwise to these, with `no_seat` for spectators

  bool reaches(std::span<const SeatId> held) const { return to_all || is_among(held, seats); }
};

}  // namespace reprise
