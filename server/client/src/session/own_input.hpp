#pragma once

// What a client's own input, which no state shows yet, is going to come to.

#include <deque>

#include "reprise/client.hpp"
#include "session/local_player.hpp"

namespace reprise {

/// The ticks that the server has yet to tell of.
struct UntoldTicks {
  Tick first = 0;
  std::optional<Tick> unsealed;  ///< the tick that queued events will go in, if frames are sent
};

/// Adds the events that the server should apply for these players on one of those ticks. They are
/// in order of seat, as the server takes them.
void add_own_events(std::span<LocalPlayer* const> players, UntoldTicks ticks, Tick tick,
                    TickRecord& record);

/// Where the stock intent source will have a player look, after any records that follow the
/// replica and then all of its own input.
ControlRotation stock_aim(const JoinedMatch& match, const Replica& replica,
                          const std::deque<TickRecord>* records, const LocalPlayer& player);

}  // namespace reprise
