#include "process/activity.hpp"

#include <algorithm>

namespace reprise {

Activity::Scope::Scope(Activity* activity, ByteView description, Work work) : activity_(activity) {
  if (activity != nullptr) {
    activity->size_.store(0, relaxed);
    activity->add(description);
    activity->work_.store(work, std::memory_order_release);
  }
}

Activity::Scope::~Scope() {
  if (activity_ != nullptr) {
    activity_->work_.store(Work::none, relaxed);
  }
}

void Activity::Scope::progress() {
  if (activity_ != nullptr) {
    activity_->beat();
  }
}

void Activity::add(ByteView more) {
  const std::size_t size = size_.load(relaxed);
  const std::size_t count = std::min(more.size(), capacity - size);
  std::copy_n(more.begin(), count, description_.begin() + size);
  size_.store(size + count, std::memory_order_release);
  beat();
}

Bytes Activity::description() const {
  return {description_.begin(), description_.begin() + std::min(size_.load(relaxed), capacity)};
}

}  // namespace reprise
