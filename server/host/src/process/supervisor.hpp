#pragma once

#include <chrono>
#include <functional>

#include "process/supervised.hpp"

namespace reprise {

struct SupervisorOptions {
  std::size_t threads = 1;  ///< that may ask for an activity
  std::chrono::milliseconds hang{1000};
};

/// Runs `work` in a forked process, and again in a new one whenever that crashes or hangs. Gives
/// the exit code that `work` returns, which must not throw. The process must have no other threads.
///
/// SIGINT, SIGTERM and SIGUSR1 are passed on, and a second SIGINT or SIGTERM ends both processes.
/// The worker starts with those three blocked: see `catch_server_signals`. It dies with this one.
/// Throws ContractError if workers keep dying with no activity to blame.
int supervise(const SupervisorOptions& options, const std::function<int(Supervised&)>& work);

/// Ends a worker now, as returning from `work` does, but with no flush of its streams.
[[noreturn]] void end_worker(int exit_code);

}  // namespace reprise
