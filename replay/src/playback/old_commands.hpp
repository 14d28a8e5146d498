#pragma once

// Recorded typed commands, in a build whose commands have changed since.

#include "file/reader.hpp"

namespace reprise {

/// Drops the fields that the build lacks, and the commands that still do not fit.
/// Gives how many commands it touched.
std::size_t salvage_commands(TickRecord& record, const Description& description);

/// Gives a replay's next input as `simulation` can take it, up to and with a tick that failed when
/// it was recorded. False at the end.
bool next_input(ReplayReader& reader, const Simulation& simulation, TickRecord& record);

}  // namespace reprise
