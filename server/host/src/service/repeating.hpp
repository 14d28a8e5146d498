#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "transport/connection.hpp"

namespace reprise {

/// Does a chore on a thread of its own, at once and then again and again, until it is destroyed.
class Repeating {
 public:
  /// Gives how long to rest.
  using Chore = std::function<Instant(const std::stop_token&)>;

  explicit Repeating(Chore chore)
      : thread_([work = std::move(chore)](const std::stop_token& stop) {
          std::mutex mutex;
          std::condition_variable_any never;
          std::unique_lock lock(mutex);
          while (!stop.stop_requested()) {
            never.wait_for(lock, stop, work(stop), [] { return false; });
          }
        }) {}

 private:
  std::jthread thread_;
};

}  // namespace reprise
