#pragma once

// Runs game code in forked processes, one for each job, so that a crash or a hang costs only that
// job, and nothing that a game keeps in a static passes from one replay to the next.

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "reprise/state/handles.hpp"

namespace reprise {

/// How far a worker has got, in memory that outlives it. Each has a cache line to itself.
class alignas(128) Pulse {
 public:
  /// Call it before each tick. Throws Interrupted after a Ctrl-C.
  void beat(Tick tick, std::optional<Tick> divergence = std::nullopt);
  /// Stops the clock until the next beat, for a wait that has a deadline of its own.
  void rest() { resting_ = true; }
  /// For work in several parts, each with its own ticks.
  void begin_part(std::size_t number) { part_.store(number, std::memory_order_relaxed); }

  std::optional<Tick> tick() const { return known(tick_); }
  std::optional<Tick> divergence() const { return known(divergence_); }
  std::size_t part() const { return part_; }
  /// Whether there has been a sign of life since `beats` was last set by this.
  bool moved(std::uint64_t& beats) const;

 private:
  static constexpr Tick none = UINT32_MAX;
  static std::optional<Tick> known(Tick tick) {
    return tick == none ? std::nullopt : std::optional(tick);
  }

  std::atomic<std::uint64_t> beats_ = 0;
  std::atomic<std::size_t> part_ = 0;
  std::atomic<Tick> tick_ = none;
  std::atomic<Tick> divergence_ = none;
  std::atomic<bool> resting_ = false;
};

struct WorkerOptions {
  int jobs = 1;
  double timeout = 60;      ///< seconds with no beat, after which a worker counts as hung
  bool in_process = false;  ///< forks nothing, for a debugger or a profiler
};

struct WorkerResult {
  std::string output;
  std::string death;  ///< empty if the work returned; else such as "hung for 60 s"
  std::optional<Tick> tick;
  std::optional<Tick> divergence;
  std::size_t part = 0;
  bool hung = false;
};

struct WorkerJob {
  std::function<std::string(Pulse& pulse)> work;  ///< runs in the worker
  std::function<void(const WorkerResult& result)> done;
};

/// Asks `next` for a job whenever a worker is free, until it has none and none is running. An
/// InputError or an IoError from a job's work is thrown on from here. The process must have no
/// other threads.
void run_workers(const WorkerOptions& options,
                 const std::function<std::optional<WorkerJob>()>& next);
/// One job, for which it waits.
WorkerResult run_worker(double timeout, const std::function<std::string(Pulse& pulse)>& work);

/// Gives `done` what `work` returned for each job from 0 to `count`, as they finish.
void run_workers(std::size_t count, const WorkerOptions& options,
                 const std::function<std::string(std::size_t job, Pulse& pulse)>& work,
                 const std::function<void(std::size_t job, const WorkerResult& result)>& done);

}  // namespace reprise
