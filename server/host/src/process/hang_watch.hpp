#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <vector>

#include "process/activity.hpp"

namespace reprise {

/// Finds the thread of another process whose work has hung.
///
/// Time counts against a thread only while it burns processor time or sleeps of its own accord. So
/// a stopped process, a paused or starved machine, swapping and a debugger are no hang.
class HangWatch {
 public:
  static constexpr std::chrono::milliseconds period{100};

  HangWatch(int process, std::span<const Activity> activities, std::chrono::milliseconds limit)
      : process_(process), activities_(activities), limit_(limit), threads_(activities.size()) {}

  /// Call it once each period. Null unless one has hung.
  const Activity* look();

 private:
  struct Thread {
    std::uint64_t beats = 0;
    std::optional<std::chrono::milliseconds> cpu_time;
    std::chrono::milliseconds stuck{};
  };

  int process_;
  std::span<const Activity> activities_;
  std::chrono::milliseconds limit_;
  std::vector<Thread> threads_;
};

}  // namespace reprise
