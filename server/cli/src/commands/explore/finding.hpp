#pragma once

#include "exploring/failure.hpp"
#include "exploring/origins.hpp"
#include "process/workers.hpp"

namespace reprise::cli {

/// The failure that ended a worker.
exploring::Failure failure_of(const WorkerResult& death);

/// One way in which the game fails, and the replay that shows it.
struct Finding {
  /// Takes the first name in `folder` that no file has. Throws IoError.
  void reserve_replay(const std::string& folder);
  /// Writes the replay at once, then looks for so many `seconds` for less input that fails alike,
  /// and writes that. All game code runs in forked processes.
  void write_replay(const exploring::Origins& origins, double timeout, double seconds) const;
  /// Learns what the replay now holds, however `write_replay` ended. With no replay, it drops
  /// the name.
  void read_replay();

  exploring::Failure failure;
  exploring::Route route;
  double seconds_in = 0;  ///< when it was found
  std::string replay{};   ///< a path
  bool reproduces = false;
  std::uint64_t input_lines = 0;
};

}  // namespace reprise::cli
