#include "hosting/shard.hpp"

#include <algorithm>

namespace reprise::hosting {

void Shard::post(Task task) {
  const std::scoped_lock lock(mutex_);
  posted_.push_back(std::move(task));
}

Instant Shard::wake(Instant now) {
  last_wake_.store(now, std::memory_order_relaxed);
  std::unique_lock lock(mutex_);
  const std::vector<Task> tasks = std::exchange(posted_, {});
  lock.unlock();
  for (const Task& task : tasks) {
    task(*this);
  }

  Instant next = (now / idle_interval + 1) * idle_interval;
  for (const auto& match : matches_) {
    const Instant due = match->wake(matches_.size() > 1);
    next = match->finished() ? next : std::min(next, due);
  }
  std::erase_if(matches_, [](const auto& match) { return match->finished(); });
  return next;
}

Match* Shard::find(const Listing& listing) const {
  const auto found = std::ranges::find_if(matches_, [&](const auto& match) {
    return &match->listing() == &listing && !match->ended();
  });
  return found == matches_.end() ? nullptr : found->get();
}

}  // namespace reprise::hosting
