#include "process/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace reprise {
namespace {

std::atomic<bool> interrupt_came = false;

}  // namespace

void catch_interrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int) { interrupt_came = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool interrupted() { return interrupt_came.load(std::memory_order_relaxed); }

}  // namespace reprise
