#pragma once

#include "exploring/failure.hpp"
#include "exploring/origins.hpp"
#include "process/workers.hpp"

namespace reprise::cli {

/// The failure that ended a worker.
exploring::Failure failure_of(const WorkerResult& death);

/// One way in which the game fails, and the replay that shows it.
struct Finding {
  /// These two run all game code in forked processes. This gives false if the trail cannot be
  /// played again.
  bool write_replay(const exploring::Origins& origins, const exploring::Trail& trail,
                    double timeout) const;
  /// Sees whether the replay fails alike, looks for so many `seconds` for less input that does, and
  /// writes that. The file says what is known, since this may be killed at any moment.
  void shrink_replay(const exploring::Origins& origins, double timeout, double seconds) const;
  /// Learns what the replay now holds. With no replay, it drops the name.
  void read_replay();

  exploring::Failure failure;
  std::size_t origin = 0;
  double seconds_in = 0;  ///< when it was found
  std::string replay{};   ///< a path
  bool reproduces = false;
  std::uint64_t input_lines = 0;
};

}  // namespace reprise::cli
