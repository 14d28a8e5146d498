#pragma once

// What a host has `Environment::remember` keep, for the process that takes over after a crash.

#include <string>

namespace reprise::hosting::handover {

/// Followed by a match's id. The value is '+', and the address that started the match.
inline const std::string live_match = "match ";
/// Followed by the id of a replay that brought a process down as it was played again.
inline const std::string refused_replay = "refused ";
/// The folder has been resumed.
inline const std::string begun = "begun";
/// The configuration's matches have been started.
inline const std::string opened = "opened";
inline const std::string draining = "draining";
inline const std::string suspended = "suspended";
/// How many matches have counted towards `--matches`.
inline const std::string ended = "ended";

}  // namespace reprise::hosting::handover
