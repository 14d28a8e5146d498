#pragma once

#include <functional>

#include "exploring/origins.hpp"
#include "exploring/report.hpp"

namespace reprise::exploring {

/// Called before each tick of an outing. False ends the round.
using Heartbeat = std::function<bool(std::size_t outing, Tick tick)>;

/// Plays a round's outings. It marks in `archive` what it finds, so give it a copy, as a forked
/// process has. `seen` is what earlier rounds have ticked off.
Report play_round(const Origins& origins, Archive& archive, std::span<const Outing> outings,
                  const Checkmarks& seen, const Heartbeat& beat);

}  // namespace reprise::exploring
