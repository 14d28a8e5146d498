#pragma once

#include <functional>
#include <string>
#include <vector>

#include "file/status.hpp"
#include "options/program.hpp"

namespace reprise::cli {

/// The files that were named, and the .rpl files at any depth in the folders: sorted, and each
/// once. Rejects a path that does not exist, and finding none.
std::vector<std::string> find_replays(const std::vector<std::string>& paths);

/// Every Nth file, for "I/N". I and I + N are one shard, so both 0 to N - 1 and 1 to N cover all.
std::vector<std::string> shard_of(const std::vector<std::string>& files, const std::string& shard);

/// Runs `work`, and puts the file's name and status in front of a ReplayError from it.
void about_replay(const std::string& path, const std::function<void()>& work);

/// Of two files' exit codes, the one that stands for both.
Exit worse_exit(Exit a, Exit b);

/// Says on standard error what is wrong with a replay, if anything is, and gives the exit code.
Exit report_status(const std::string& path, ReplayStatus status, const std::string& problem);

}  // namespace reprise::cli
