#pragma once

#include "hosting/match.hpp"

namespace reprise::hosting {

/// The matches of one thread, and the work that other threads have left for it.
class Shard {
 public:
  using Task = std::function<void(Shard&)>;

  /// From any thread. Tasks run in order, at the next `wake`.
  void post(Task task);
  /// Does all that is due, and says when to come again.
  Instant wake(Instant now);
  /// From any thread.
  Instant last_wake() const { return last_wake_.load(std::memory_order_relaxed); }

  void adopt(std::unique_ptr<Match> match) { matches_.push_back(std::move(match)); }
  bool empty() const { return matches_.empty(); }
  /// Null if the match has ended.
  Match* find(const Listing& listing) const;

 private:
  std::mutex mutex_;
  std::vector<Task> posted_;
  std::vector<std::unique_ptr<Match>> matches_;
  std::atomic<Instant> last_wake_{Instant::max()};
};

}  // namespace reprise::hosting
