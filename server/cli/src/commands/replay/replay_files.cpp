#include "commands/replay/replay_files.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>

#include "console/log.hpp"
#include "io/files.hpp"
#include "reprise/error.hpp"
#include "text/words.hpp"

namespace reprise::cli {
namespace {

namespace fs = std::filesystem;

std::string with_status(const std::string& path, ReplayStatus status, const std::string& problem) {
  const bool is_state = exit_code_of(status) == static_cast<int>(Exit::bad_replay);
  return quoted_path(path) + (is_state ? " is " : " ") + std::string(name_of(status)) + ": " +
         problem;
}

void add_replays_in(const std::string& folder, std::vector<std::string>& files) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    // macOS leaves a "._" file of attributes beside each file that it copies.
    if (same_word(entry.path().extension().native(), ".rpl") &&
        !entry.path().filename().native().starts_with("._") && !entry.is_directory() &&
        !entry.is_other()) {
      files.push_back(entry.path());
    }
  }
}

}  // namespace

std::vector<std::string> find_replays(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (fs::is_directory(path)) {
      add_replays_in(path, files);
    } else if (fs::exists(path)) {
      files.push_back(path);
    } else {
      reject("there is no replay or folder at " + quoted_path(path));
    }
  }
  if (files.empty()) {
    reject("found no .rpl file in " + quoted_path(paths.front()) +
           (paths.size() > 1 ? " or the other folders" : ""));
  }
  std::sort(files.begin(), files.end());
  std::set<fs::path> seen;
  std::erase_if(files, [&](const std::string& file) {
    std::error_code dangling;
    const fs::path real = fs::canonical(file, dangling);
    return !dangling && !seen.insert(real).second;
  });
  return files;
}

std::vector<std::string> shard_of(const std::vector<std::string>& files, const std::string& shard) {
  std::size_t index = 0;
  std::size_t count = 0;
  const char* end = shard.data() + shard.size();
  const auto [slash, error] = std::from_chars(shard.data(), end, index);
  if (error != std::errc{} || slash == end || *slash != '/' ||
      std::from_chars(slash + 1, end, count).ptr != end || count == 0 || index > count) {
    reject("--shard takes I/N, such as 2/4, with I from 0 to N; got " + in_quotes(shard));
  }
  std::vector<std::string> share;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if ((i + 1) % count == index % count) {
      share.push_back(files[i]);
    }
  }
  return share;
}

void about_replay(const std::string& path, const std::function<void()>& work) {
  try {
    work();
  } catch (const ReplayError& error) {
    throw ReplayError(error.status, with_status(path, error.status, error.what()));
  }
}

Exit worse_exit(Exit a, Exit b) {
  for (const Exit exit : {Exit::check_failed, Exit::io_failed, Exit::bad_replay}) {
    if (a == exit || b == exit) {
      return exit;
    }
  }
  return Exit::success;
}

Exit report_status(const std::string& path, ReplayStatus status, const std::string& problem) {
  if (status != ReplayStatus::ok) {
    report_error(with_status(path, status, problem));
  }
  return static_cast<Exit>(exit_code_of(status));
}

}  // namespace reprise::cli
