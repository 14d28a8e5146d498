#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

namespace reprise {

/// One line on standard error that is drawn over and over, and is wiped at the end.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  /// Whether it is time to draw again: ten times a second on a terminal, and never elsewhere.
  bool due() const;
  void show(std::string_view text);
  void clear();

 private:
  bool enabled_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_;
};

/// A bar with a count and the time left. Any thread may advance it.
class ProgressBar {
 public:
  ProgressBar(std::string label, std::uint64_t total);

  void advance(std::uint64_t steps = 1);
  /// Wipes the bar, so that a result can be printed. It returns with the next `advance`.
  void clear();

 private:
  std::mutex mutex_;
  StatusLine line_;
  std::string label_;
  std::uint64_t total_;
  std::uint64_t done_ = 0;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace reprise
