#pragma once

#include <functional>

#include "file/reader.hpp"
#include "script/script.hpp"

namespace reprise {

/// All the input that can be trusted, with the tick on which game code threw if there is one.
Script input_of(ReplayReader& reader);

/// Records a script for as long as the match lasts. If game code throws, the replay ends so as to
/// reproduce that.
void record_script(Simulation& simulation, const Script& script, ReplayWriter& writer,
                   const std::function<void(Tick)>& on_tick = {});

/// Looks for the least input that still shows a failure. `best` must show it to begin with, and
/// does at every moment after, so `fails` may throw to stop the search.
void shrink(Script& best, const std::function<bool(const Script& candidate)>& fails);

}  // namespace reprise
