#pragma once

#include "viewer/run.hpp"

namespace reprise::viewer {

inline constexpr Tick max_clip_ticks = 600;
inline constexpr std::size_t max_clip_bytes = std::size_t{4} << 20U;

/// Up to `count` ticks, and at least one. With a `seat` (`no_seat`: a spectator), a rerun leaves
/// out the rows and events that it was not sent. Throws InputError if `from` is past the end.
std::vector<Still> clip_of(Run& run, Tick from, Tick count, std::optional<SeatId> seat = {});

}  // namespace reprise::viewer
