#pragma once

#include <atomic>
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
  ~EventPrinter();

  /// From any thread. Events wait until `start`.
  void add(const HostEvent& event);
  void start();
  /// Prints what is left. False if nobody reads it; this must then never be destroyed.
  bool finish();

 private:
  void stop();
  void print_until_stopped();
  void print_event(const HostEvent& event);

  bool json_;
  bool output_failed_ = false;

  std::mutex mutex_;
  std::condition_variable has_events_;
  std::condition_variable has_finished_;
  std::atomic<std::size_t> printed_ = 0;
  bool finished_ = false;
  std::vector<HostEvent> queue_;
  std::size_t left_out_ = 0;
  std::chrono::steady_clock::time_point refusals_since_;
  int refusals_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace reprise::cli
