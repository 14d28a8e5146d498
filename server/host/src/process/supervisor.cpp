#include "process/supervisor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <deque>
#include <utility>

#include "io/quantities.hpp"
#include "process/child_process.hpp"
#include "process/hang_watch.hpp"
#include "process/shared_memory.hpp"
#include "reprise/error.hpp"

namespace reprise {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t max_unexplained_deaths = 5;
constexpr std::chrono::seconds unexplained_period{10};

/// Set by a worker that ends on purpose, which tells it from game code that calls `_exit`.
std::atomic<bool>* ends_on_purpose = nullptr;

sigset_t set_of(std::initializer_list<int> numbers) {
  sigset_t set;
  ::sigemptyset(&set);
  for (const int number : numbers) {
    ::sigaddset(&set, number);
  }
  return set;
}

/// Takes the signals as reads from a descriptor, for as long as it lives.
class SignalReader {
 public:
  SignalReader() {
    const sigset_t wanted = set_of({SIGINT, SIGTERM, SIGUSR1, SIGCHLD});
    std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, a child would leave no status.
    ::sigprocmask(SIG_BLOCK, &wanted, &before_);
    descriptor_ = Descriptor(::signalfd(-1, &wanted, SFD_NONBLOCK | SFD_CLOEXEC));
    if (!descriptor_) {
      throw IoError("cannot watch for signals", errno);
    }
  }
  SignalReader(const SignalReader&) = delete;
  SignalReader& operator=(const SignalReader&) = delete;
  ~SignalReader() { ::sigprocmask(SIG_SETMASK, &before_, nullptr); }

  int descriptor() const { return descriptor_.get(); }
  /// 0 if none has come.
  int next() const {
    signalfd_siginfo info{};
    return ::read(descriptor(), &info, sizeof info) > 0 ? static_cast<int>(info.ssi_signo) : 0;
  }

 private:
  sigset_t before_{};
  Descriptor descriptor_;
};

class Supervisor {
 public:
  Supervisor(const SupervisorOptions& options, const std::function<int(Supervised&)>& work)
      : options_(options), work_(work) {}

  int run() {
    for (;;) {
      const SharedArray<Activity> activities(options_.threads);
      start_worker(activities);
      const auto [status, hung] = watch(activities);
      if (on_purpose_[0] && WIFEXITED(status)) {
        return WEXITSTATUS(status);
      }
      const Activity* culprit = hung != nullptr ? hung : blame(activities);
      inheritance_.death = {hung != nullptr ? "hung, by the limit hang_ms" : how_it_ended(status),
                            culprit != nullptr ? culprit->description() : Bytes()};
      if (culprit == nullptr) {
        count_unexplained_death();
      }
    }
  }

 private:
  void start_worker(std::span<Activity> activities) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw IoError("cannot make a pipe for a worker", errno);
    }
    from_worker_ = Descriptor(ends[0]);
    Descriptor to_supervisor(ends[1]);
    ::fcntl(from_worker_.get(), F_SETFL, O_NONBLOCK);
    unread_.clear();
    on_purpose_[0] = false;
    std::fflush(nullptr);
    const pid_t supervisor = ::getpid();
    worker_ = ::fork();
    if (worker_ < 0) {
      throw IoError("cannot start a worker", errno);
    }
    if (worker_ == 0) {
      ::prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (::getppid() != supervisor) {
        ::_exit(1);
      }
      const sigset_t children = set_of({SIGCHLD});
      ::sigprocmask(SIG_UNBLOCK, &children, nullptr);
      ends_on_purpose = on_purpose_.data();
      Supervised link(std::move(inheritance_), activities, std::move(to_supervisor));
      const int exit_code = work_(link);
      std::fflush(nullptr);
      end_worker(exit_code);
    }
    if (stop_signal_ != 0) {
      ::kill(worker_, stop_signal_);
    }
  }

  /// Until the worker has ended. Gives its status, and the activity that hung if it was ended for
  /// that.
  std::pair<int, const Activity*> watch(std::span<const Activity> activities) {
    HangWatch hangs(worker_, activities, options_.hang);
    const Activity* hung = nullptr;
    int status = 0;
    for (auto next_look = Clock::now(); ::waitpid(worker_, &status, WNOHANG) != worker_;) {
      std::array<pollfd, 2> watched{
          {{signals_.descriptor(), POLLIN, 0}, {from_worker_.get(), POLLIN, 0}}};
      const auto wait = std::chrono::ceil<std::chrono::milliseconds>(next_look - Clock::now());
      ::poll(watched.data(), watched.size(), static_cast<int>(std::max<long>(wait.count(), 0)));
      if (watched[0].revents != 0) {
        pass_on_signals();
      }
      if (watched[1].revents != 0) {
        read_from_worker();
      }
      if (const auto now = Clock::now(); now >= next_look) {
        next_look = now + HangWatch::period;
        hung = hung != nullptr ? hung : hangs.look();
        if (hung != nullptr) {
          ::kill(worker_, SIGKILL);
        }
      }
    }
    read_from_worker();
    return {status, hung};
  }

  void pass_on_signals() {
    while (const int number = signals_.next()) {
      if (number == SIGCHLD) {
        continue;
      }
      if (number != SIGUSR1 && stop_signal_ != 0 && stop_signal_ != SIGUSR1) {
        die_of(number);
      }
      stop_signal_ = number == SIGUSR1 && stop_signal_ != 0 ? stop_signal_ : number;
      ::kill(worker_, number);
    }
  }

  [[noreturn]] void die_of(int number) const {
    ::kill(worker_, SIGKILL);
    ::waitpid(worker_, nullptr, 0);
    const sigset_t set = set_of({number});
    std::signal(number, SIG_DFL);
    ::sigprocmask(SIG_UNBLOCK, &set, nullptr);
    std::raise(number);
    ::_exit(128 + number);  // A container's first process takes no signal that it does not handle.
  }

  void read_from_worker() {
    if (from_worker_ && from_worker_.read_all(unread_, SIZE_MAX) != EAGAIN) {
      from_worker_ = {};  // At its end it would always be ready.
    }
    std::size_t left = unread_.size();
    try {
      for (ByteReader in(bytes_of(unread_)); !in.done(); left = in.left()) {
        const std::string key(in.text());
        if (const std::string_view value = in.text(); value.empty()) {
          inheritance_.remembered.erase(key);
        } else {
          inheritance_.remembered[key] = value;
        }
      }
    } catch (const DecodeError&) {  // NOLINT(bugprone-empty-catch): its end is still to come
    }
    unread_.erase(0, unread_.size() - left);
  }

  /// A thread that was merely at work when the process was killed is innocent, unless the last
  /// worker died at work on the same thing. That is how running out of memory looks.
  const Activity* blame(std::span<const Activity> activities) {
    const std::vector<std::string> earlier = std::exchange(suspects_, {});
    const bool any_faulted = std::ranges::any_of(activities, &Activity::faulted);
    for (const Activity& activity : activities) {
      if (activity.work() == Activity::Work::none || (any_faulted && !activity.faulted())) {
        continue;
      }
      const Bytes description = activity.description();
      const std::string subject(Activity::subject_of(description));
      if (activity.faulted() || std::ranges::count(earlier, subject) != 0) {
        return &activity;
      }
      suspects_.push_back(subject);
    }
    return nullptr;
  }

  void count_unexplained_death() {
    const auto now = Clock::now();
    unexplained_.push_back(now);
    std::erase_if(unexplained_, [now](auto time) { return now - time > unexplained_period; });
    if (unexplained_.size() >= max_unexplained_deaths) {
      fail("the server's process died " + counted(unexplained_.size(), "time") + " in " +
           std::to_string(unexplained_period.count()) + " s, outside any match; the last time it " +
           inheritance_.death->how);
    }
  }

  const SupervisorOptions& options_;
  const std::function<int(Supervised&)>& work_;
  SignalReader signals_;
  SharedArray<std::atomic<bool>> on_purpose_{1};
  Inheritance inheritance_;
  pid_t worker_ = 0;
  Descriptor from_worker_;
  std::string unread_;
  int stop_signal_ = 0;
  std::vector<std::string> suspects_;
  std::deque<Clock::time_point> unexplained_;
};

}  // namespace

int supervise(const SupervisorOptions& options, const std::function<int(Supervised&)>& work) {
  return Supervisor(options, work).run();
}

void end_worker(int exit_code) {
  if (ends_on_purpose != nullptr) {
    *ends_on_purpose = true;
  }
  ::_exit(exit_code);
}

}  // namespace reprise
