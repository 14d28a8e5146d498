#include "playback/old_commands.hpp"

#include "file/reader.hpp"
#include "state/command_text.hpp"

namespace reprise {
namespace {

/// Empty if the build takes it.
std::string unfitness_of(const SeatChange& change, const Description& description) {
  try {
    if (change.verb == SeatChange::Verb::send) {
      checked_command(description, change.text);
    }
    return {};
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

void refuse_unfit_commands(const TickRecord& record, const Description& description, Tick tick) {
  for (const SeatChange& change : record.changes) {
    if (const std::string problem = unfitness_of(change, description); !problem.empty()) {
      throw ReplayError(ReplayStatus::incompatible,
                        "tick " + std::to_string(tick) + " has a command that this build lacks (" +
                            problem + "); use REPRISE_RENAMED, or `bless`");
    }
  }
}

std::size_t salvage_commands(TickRecord& record, const Description& description) {
  std::size_t touched = 0;
  for (SeatChange& change : record.changes) {
    if (unfitness_of(change, description).empty()) {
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

}  // namespace reprise
