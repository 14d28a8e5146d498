#pragma once

#include <atomic>
#include <mutex>
#include <span>

#include "io/files.hpp"
#include "process/activity.hpp"
#include "process/inheritance.hpp"

namespace reprise {

/// A worker's side of `supervise`. Any thread may use it. There is one in a process.
class Supervised {
 public:
  /// From now on, a thread that brings the process down marks its activity first.
  Supervised(Inheritance inherited, std::span<Activity> activities, Descriptor to_supervisor);

  const Inheritance& inherited() const { return inherited_; }
  /// The calling thread's own. Null for more threads than `supervise` was told of.
  Activity* activity();
  /// For the next worker's inheritance. An empty value is forgotten.
  void remember(const std::string& key, const std::string& value);

 private:
  Inheritance inherited_;
  std::span<Activity> activities_;
  std::atomic<std::size_t> claimed_ = 0;
  std::mutex mutex_;
  Descriptor to_supervisor_;
};

}  // namespace reprise
