#pragma once

#include "checks/verify.hpp"

namespace reprise {

/// Fills in the next tick's input, or gives false if there is no more.
using InputFeed = std::function<bool(const Simulation& simulation, TickRecord& record)>;

/// Looks for state that a game keeps outside its world. Sets the match up twice; then plays each
/// tick, goes back to before it, drops the caches, plays it again, and compares the two.
/// A game with caches of its own is also put to a `CacheTrial`.
/// The second runs go to `writer`, which is finished however the check ends.
Verdict check_each_tick_twice(Simulation& simulation, const InputFeed& feed, ReplayWriter& writer,
                              const TickWatcher& on_tick = {});

}  // namespace reprise
