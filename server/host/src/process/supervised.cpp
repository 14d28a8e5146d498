#include "process/supervised.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <memory>
#include <utility>

namespace reprise {
namespace {

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};

thread_local Activity* own_activity = nullptr;
std::array<struct sigaction, NSIG> earlier_actions;

void mark_own_activity() {
  if (own_activity != nullptr) {
    own_activity->mark_faulted();
  }
}

/// Hands the signal on, to a crash reporter or a sanitizer if there is one.
void on_fatal_signal(int number, siginfo_t* info, void* /*context*/) {
  const bool was_sent = info->si_code <= 0;
  if (!was_sent || info->si_pid == ::getpid()) {
    mark_own_activity();
  }
  ::sigaction(number, &earlier_actions[static_cast<std::size_t>(number)], nullptr);
  // A faulting instruction is tried again, and faults again. The rest would not come twice.
  if (was_sent || number == SIGTRAP || number == SIGSYS) {
    std::raise(number);
  }
}

/// A thread that has overflowed its stack needs another for the handler.
class SignalStack {
 public:
  SignalStack() {
    constexpr std::size_t size = std::size_t{128} << 10U;
    if (stack_t present{};
        ::sigaltstack(nullptr, &present) == 0 && present.ss_flags == SS_DISABLE) {
      memory_ = std::make_unique_for_overwrite<std::byte[]>(size);
      const stack_t stack{.ss_sp = memory_.get(), .ss_size = size};
      ::sigaltstack(&stack, nullptr);
    }
  }
  ~SignalStack() {
    if (const stack_t none{.ss_flags = SS_DISABLE}; memory_) {
      ::sigaltstack(&none, nullptr);
    }
  }

 private:
  std::unique_ptr<std::byte[]> memory_;
};

}  // namespace

Supervised::Supervised(Inheritance inherited, std::span<Activity> activities,
                       Descriptor to_supervisor)
    : inherited_(std::move(inherited)),
      activities_(activities),
      to_supervisor_(std::move(to_supervisor)) {
  struct sigaction action = {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : fatal_signals) {
    ::sigaction(number, &action, &earlier_actions[static_cast<std::size_t>(number)]);
  }
  // A worker itself ends by `_exit`. Game code that calls `exit` must not go on to destroy what
  // the other threads are using.
  ::on_exit(
      [](int code, void* /*argument*/) {
        mark_own_activity();
        ::_exit(code);
      },
      nullptr);
}

Activity* Supervised::activity() {
  if (own_activity == nullptr && claimed_ < activities_.size()) {
    if (const std::size_t index = claimed_++; index < activities_.size()) {
      thread_local const SignalStack stack;
      own_activity = &activities_[index];
      own_activity->set_thread(::gettid());
    }
  }
  return own_activity;
}

void Supervised::remember(const std::string& key, const std::string& value) {
  Bytes message;
  ByteWriter(message).text(key);
  ByteWriter(message).text(value);
  const std::scoped_lock lock(mutex_);
  to_supervisor_.write_all(message);
}

}  // namespace reprise
