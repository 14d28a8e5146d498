#include "playback/old_commands.hpp"

#include "reprise/error.hpp"
#include "state/command_text.hpp"

namespace reprise {
namespace {

bool fits(const SeatChange& change, const Description& description) {
  try {
    if (change.verb == SeatChange::Verb::send) {
      checked_command(description, change.text);
    }
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

std::size_t salvage_commands(TickRecord& record, const Description& description) {
  std::size_t touched = 0;
  for (SeatChange& change : record.changes) {
    if (fits(change, description)) {
      continue;
    }
    ++touched;
    try {
      change.text = pruned_command(description, change.text);
    } catch (const InputError&) {
      change.text.clear();
    }
  }
  std::erase_if(record.changes, [](const SeatChange& change) {
    return change.verb == SeatChange::Verb::send && change.text.empty();
  });
  return touched;
}

bool next_input(ReplayReader& reader, const Simulation& simulation, TickRecord& record) {
  if (reader.next()) {
    record = reader.record();
  } else if (reader.status() == ReplayStatus::ok && reader.ending()->fault &&
             simulation.ticks() == reader.ticks()) {
    record = reader.ending()->fault->record;
  } else {
    return false;
  }
  salvage_commands(record, simulation.description());
  return true;
}

}  // namespace reprise
