#pragma once

// A replay's state, events and input as columns. Each throws ReplayError for a replay that is not
// whole, or that does not play as it was recorded.

#include "playback/player.hpp"
#include "training/columns.hpp"

namespace reprise::training {

/// A row for each entity that has any of the fields, on ticks 0, `every` and so on.
Columns state_columns(ReplayPlayer& player, std::span<const std::string> fields, Tick every);
/// With no name: the tick and the name of every event. Else the fields of those of that name.
Columns event_columns(ReplayPlayer& player, const std::string& name);
/// A row for each line of the replay's script. It needs no game.
Columns input_columns(ReplayReader& reader);

}  // namespace reprise::training
