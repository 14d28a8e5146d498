#pragma once

// What `verify`, `bless` and `check` share: a verdict on each of many files, each reached in a
// process of its own, and one report on them all.

#include "checks/verify.hpp"
#include "options/command.hpp"
#include "platform/profile.hpp"
#include "process/workers.hpp"

namespace reprise::cli {

/// One file's verdict, put into words by the worker that reached it.
struct FileReport {
  static FileReport of(const std::string& path, const Verdict& verdict);

  /// The name of `status`, or "failed" if the file could not be read or written.
  std::string_view status_name() const {
    return exit == Exit::io_failed ? "failed" : name_of(status);
  }

  std::string path;
  ReplayStatus status = ReplayStatus::ok;
  Exit exit = Exit::success;
  Tick ticks = 0;
  double seconds = 0;
  std::string label;          ///< its status, or what was done to it
  std::string headline;       ///< the rest of its line
  std::string details;        ///< indented lines
  std::string json;           ///< its members, but for the path and the status
  std::string first_field;    ///< if it diverged
  std::string result_change;  ///< if it has one
  Tick unchecked = 0;
  std::string death{};  ///< if playing it killed its worker, how
  Checkmarks states{};  ///< whether each `sometimes` condition was reached
  Profile profile{};
};

/// Declares --jobs, whose default is every core, and --timeout.
void declare_worker_options(Command& command, WorkerOptions& workers);

struct BatchOptions {
  /// Declares --jobs, --timeout, --in-process, --quiet and --json.
  void declare(Command& command);

  WorkerOptions workers;
  bool quiet = false;
  bool json = false;
  bool profile = false;  ///< which only `verify` declares
};

using Judge = std::function<FileReport(const std::string& path, Pulse& pulse)>;

/// In the order of `files`, under a progress bar. A file that kills its worker, or that cannot be
/// read, has a report like any other.
std::vector<FileReport> judge_files(const std::vector<std::string>& files,
                                    const BatchOptions& options, const std::string& activity,
                                    const Judge& judge);

/// Prints each report, then the totals, the failures by first field and the changed results.
/// Gives the exit code.
Exit print_reports(const std::vector<FileReport>& reports, const BatchOptions& options);

}  // namespace reprise::cli
