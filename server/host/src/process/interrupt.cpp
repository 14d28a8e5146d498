#include "process/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace reprise {
namespace {

std::atomic<bool> interrupt_came = false;
std::atomic<bool> suspend_request_came = false;

void handle(int number, void (*handler)(int), bool only_once) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(SA_RESTART | (only_once ? SA_RESETHAND : 0));
  sigaction(number, &action, nullptr);
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, number);
  pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
}

void handle_interrupts(bool only_once) {
  for (const int number : {SIGINT, SIGTERM}) {
    handle(number, [](int) { interrupt_came = true; }, only_once);
  }
}

}  // namespace

void catch_interrupts() { handle_interrupts(true); }

bool interrupted() { return interrupt_came.load(std::memory_order_relaxed); }

void catch_server_signals(bool second_is_fatal) {
  handle_interrupts(second_is_fatal);
  handle(SIGUSR1, [](int) { suspend_request_came = true; }, false);
}

bool take_suspend_request() {
  return suspend_request_came.load(std::memory_order_relaxed) &&
         suspend_request_came.exchange(false);
}

}  // namespace reprise
