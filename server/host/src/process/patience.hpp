#pragma once

#include <chrono>
#include <thread>

namespace reprise {

/// A server that has just been killed or suspended holds its ports and its folder a little longer.
/// This calls `attempt` until it gives true, or for as long as that could be.
template <class Attempt>
bool wait_for_predecessor(Attempt attempt) {
  using namespace std::chrono_literals;
  for (const auto deadline = std::chrono::steady_clock::now() + 2s; !attempt();) {
    if (std::chrono::steady_clock::now() >= deadline) {
      return false;
    }
    std::this_thread::sleep_for(5ms);
  }
  return true;
}

}  // namespace reprise
