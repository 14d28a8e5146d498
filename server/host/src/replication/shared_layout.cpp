#include "replication/shared_layout.hpp"

#include <mutex>

namespace reprise {

std::shared_ptr<const StateLayout> shared_state_layout(const Description& description) {
  static std::mutex mutex;
  static std::vector<std::weak_ptr<const StateLayout>> known;
  const std::scoped_lock lock(mutex);
  std::erase_if(known, [](const auto& entry) { return entry.expired(); });
  for (const auto& entry : known) {
    if (auto layout = entry.lock(); layout && layout->description == description) {
      return layout;
    }
  }
  auto layout = std::make_shared<const StateLayout>(description);
  known.push_back(layout);
  return layout;
}

}  // namespace reprise
