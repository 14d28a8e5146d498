#pragma once

// Recorded typed commands, in a build whose commands have changed since.

#include "reprise/input/record.hpp"
#include "reprise/state/description.hpp"
#include "reprise/state/handles.hpp"

namespace reprise {

/// Throws ReplayError if the record has one that the build does not take. That stops a tick through
/// no fault of the game's code.
void refuse_unfit_commands(const TickRecord& record, const Description& description, Tick tick);

/// Drops the fields that the build lacks, and the commands that still do not fit.
/// Gives how many commands it touched.
std::size_t salvage_commands(TickRecord& record, const Description& description);

}  // namespace reprise
