#include "process/workers.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <list>
#include <memory>
#include <utility>
#include <vector>

#include "file/game_error.hpp"
#include "io/quantities.hpp"
#include "process/child_process.hpp"
#include "process/interrupt.hpp"
#include "process/shared_memory.hpp"
#include "reprise/error.hpp"
#include "reprise/io_error.hpp"

namespace reprise {
namespace {

using Work = std::function<std::string(Pulse&)>;

constexpr int watch_milliseconds = 100;

/// The last byte that a worker sends says what came before it.
enum class Reply : char { result = 'R', input_error = 'U', io_error = 'I', threw = 'T' };

std::string reply_to(const Work& work, Pulse& pulse) {
  try {
    const std::string output = work(pulse);
    pulse.rest();  // The parent may be slow to read.
    return output + static_cast<char>(Reply::result);
  } catch (const InputError&) {
    return current_error() + static_cast<char>(Reply::input_error);
  } catch (const IoError&) {
    return current_error() + static_cast<char>(Reply::io_error);
  } catch (...) {
    return current_error() + static_cast<char>(Reply::threw);
  }
}

WorkerResult result_of(std::string reply, const Pulse& pulse) {
  const auto kind = static_cast<Reply>(reply.back());
  reply.pop_back();
  throw_if_interrupted();
  if (kind == Reply::input_error) {
    reject(reply);
  }
  if (kind == Reply::io_error) {
    throw IoError(reply);
  }
  if (kind == Reply::threw) {
    return {"", "threw: " + reply, pulse.tick(), pulse.divergence(), pulse.part()};
  }
  return {std::move(reply)};
}

class Worker {
 public:
  Worker(WorkerJob own_job, double timeout)
      : job(std::move(own_job)), pulse_(new(memory_.data()) Pulse), timeout_(timeout) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw IoError("cannot make a pipe for a worker", errno);
    }
    pipe_ = Descriptor(ends[0]);
    const Descriptor reply_end(ends[1]);
    std::fflush(nullptr);
    id_ = ::fork();
    if (id_ < 0) {
      throw IoError("cannot start a worker", errno);
    }
    if (id_ == 0) {
      ::prctl(PR_SET_PDEATHSIG, SIGKILL);
      ::dup2(STDERR_FILENO, STDOUT_FILENO);  // What a game prints must not spoil the report.
      const int error = reply_end.write_all(bytes_of(reply_to(job.work, *pulse_)));
      std::fflush(nullptr);
      ::_exit(error == 0 ? 0 : 1);
    }
    ::fcntl(pipe_.get(), F_SETFL, O_NONBLOCK);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Gives one that is still at work a moment to remove its temporary files.
  ~Worker() {
    if (id_ > 0) {
      ::kill(id_, SIGTERM);
      pollfd closed{pipe_.get(), 0, 0};
      ::poll(&closed, 1, 10 * watch_milliseconds);
      ::kill(id_, SIGKILL);
      reap();
    }
  }

  int descriptor() const { return pipe_.get(); }

  /// Gives the result once there is one.
  std::optional<WorkerResult> check() {
    if (pipe_.read_all(reply_, SIZE_MAX) != EAGAIN) {
      const int status = reap();
      if (status != 0 || reply_.empty()) {
        return died(how_it_ended(status));
      }
      return result_of(std::move(reply_), *pulse_);
    }
    if (pulse_->moved(beats_)) {
      deadline_ = seconds_from_now(timeout_);
    } else if (Deadline::clock::now() > deadline_) {
      ::kill(id_, SIGKILL);
      reap();
      return died("hung for " + as_duration(timeout_), true);
    }
    return std::nullopt;
  }

  const WorkerJob job;

 private:
  int reap() {
    int status = 0;
    while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return status;
  }

  WorkerResult died(std::string how, bool hung = false) const {
    throw_if_interrupted();
    return {"", std::move(how), pulse_->tick(), pulse_->divergence(), pulse_->part(), hung};
  }

  SharedArray<Pulse> memory_{1};
  Pulse* pulse_;
  double timeout_;
  Deadline deadline_ = seconds_from_now(timeout_);
  std::uint64_t beats_ = 0;
  Descriptor pipe_;
  pid_t id_ = 0;
  std::string reply_;
};

void await_any(const std::list<Worker>& workers) {
  std::vector<pollfd> pipes;
  pipes.reserve(workers.size());
  for (const Worker& worker : workers) {
    pipes.push_back({worker.descriptor(), POLLIN, 0});
  }
  ::poll(pipes.data(), pipes.size(), watch_milliseconds);
  throw_if_interrupted();
}

}  // namespace

void Pulse::beat(Tick tick, std::optional<Tick> divergence) {
  constexpr auto relaxed = std::memory_order_relaxed;
  beats_.store(beats_.load(relaxed) + 1, relaxed);
  tick_.store(tick, relaxed);
  divergence_.store(divergence.value_or(none), relaxed);
  resting_.store(false, relaxed);
  throw_if_interrupted();
}

bool Pulse::moved(std::uint64_t& beats) const {
  const std::uint64_t before = std::exchange(beats, beats_);
  return beats != before || resting_;
}

void run_workers(const WorkerOptions& options,
                 const std::function<std::optional<WorkerJob>()>& next) {
  catch_interrupts();
  std::list<Worker> workers;
  for (;;) {
    std::optional<WorkerJob> job =
        std::cmp_less(workers.size(), options.jobs) ? next() : std::nullopt;
    if (job && options.in_process) {
      Pulse pulse;
      job->done(result_of(reply_to(job->work, pulse), pulse));
    } else if (job) {
      workers.emplace_back(std::move(*job), options.timeout);
    } else if (workers.empty()) {
      return;
    } else {
      await_any(workers);
      workers.remove_if([](Worker& worker) {
        const std::optional<WorkerResult> result = worker.check();
        if (result) {
          worker.job.done(*result);
        }
        return result.has_value();
      });
    }
  }
}

void run_workers(std::size_t count, const WorkerOptions& options,
                 const std::function<std::string(std::size_t job, Pulse& pulse)>& work,
                 const std::function<void(std::size_t job, const WorkerResult& result)>& done) {
  std::size_t next = 0;
  run_workers(options, [&]() -> std::optional<WorkerJob> {
    if (next == count) {
      return std::nullopt;
    }
    const std::size_t job = next++;
    return WorkerJob{[&work, job](Pulse& pulse) { return work(job, pulse); },
                     [&done, job](const WorkerResult& result) { done(job, result); }};
  });
}

WorkerResult run_worker(double timeout, const Work& work) {
  WorkerResult only;
  run_workers(
      1, {.timeout = timeout}, [&](std::size_t, Pulse& pulse) { return work(pulse); },
      [&](std::size_t, const WorkerResult& result) { only = result; });
  return only;
}

}  // namespace reprise
