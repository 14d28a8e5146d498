#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "hosting/events.hpp"

namespace reprise::cli {

/// Logs a server's events and prints its results, on a thread of its own, so that a full pipe or a
/// paused terminal never holds up a tick.
class EventPrinter {
 public:
  explicit EventPrinter(bool json) : json_(json) {}
  /// Prints what is left.
  ~EventPrinter();

  /// From any thread. Events wait until `start`.
  void add(const HostEvent& event);
  void start();

 private:
  void print_until_stopped();
  void print_event(const HostEvent& event);

  bool json_;
  bool output_failed_ = false;

  std::mutex mutex_;
  std::condition_variable has_events_;
  std::vector<HostEvent> queue_;
  std::size_t left_out_ = 0;
  std::chrono::steady_clock::time_point refusals_since_;
  int refusals_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace reprise::cli
