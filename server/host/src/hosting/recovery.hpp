#pragma once

// What a host does with the matches that another process has left.

#include "hosting/context.hpp"
#include "hosting/crash_report.hpp"
#include "hosting/listing.hpp"
#include "hosting/resume_facts.hpp"
#include "playback/resume.hpp"
#include "replication/event_history.hpp"

namespace reprise::hosting {

/// A match as it stood at the end of its replay.
struct RecoveredMatch {
  ResumeFacts facts;
  UnfinishedReplay past;
  Simulation simulation;
  std::optional<EventHistory> events;  ///< of its last ticks, which clients may not have had
};

/// Plays an unfinished replay again, and writes nothing. It is `trusted` if this very build has
/// been playing it. Gives none for a finished one, and throws if it must not be resumed.
std::optional<RecoveredMatch> recover_match(const Context& context, const std::string& id,
                                            bool trusted);

/// Reports the match that brought a process down, and closes its replay so that it is never
/// resumed, and does the same again under `verify`. It runs no game code, and gives what it finds
/// of the match.
MatchLabel set_aside(Context& context, const CrashReport& crash, const std::string& how);

/// For a match whose replay a dead process had finished, without a word of it to the operator.
void report_finished(Context& context, const std::string& id);

/// The name of a replay's match. Empty if it cannot be read.
std::string name_of_recorded(const Storage& storage, const std::string& id);

}  // namespace reprise::hosting
