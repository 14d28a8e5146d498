#include "commands/explore/exploration.hpp"

#include <cstdio>

#include "console/log.hpp"
#include "console/terminal.hpp"
#include "exploring/scout.hpp"
#include "io/quantities.hpp"
#include "process/interrupt.hpp"

namespace reprise::cli {

using exploring::Report;

Exploration::Exploration(const exploring::Origins& origins, std::uint64_t seed,
                         ExplorationOptions options)
    : origins_(&origins), options_(std::move(options)), search_(origins, seed) {}

void Exploration::run() {
  try {
    run_workers(options_.workers, [this] { return next_job(); });
  } catch (const Interrupted&) {
    for (Finding& finding : findings_) {
      finding.read_replay();
    }
  }
  status_.clear();
}

double Exploration::elapsed() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

std::optional<WorkerJob> Exploration::next_job() {
  show_progress();
  if (!unwritten_.empty()) {
    Finding& finding = *unwritten_.front();
    unwritten_.pop_front();
    return job_for(finding);
  }
  if (elapsed() >= options_.seconds || findings_.size() >= options_.most_findings) {
    return std::nullopt;
  }
  Round round = search_.plan();
  return round.empty() ? std::nullopt : std::optional(job_for(std::move(round)));
}

WorkerJob Exploration::job_for(Finding& finding) {
  finding.reserve_replay(options_.out);
  const auto work = [this, &finding](Pulse& pulse) {
    pulse.rest();
    finding.write_replay(*origins_, options_.workers.timeout, options_.shrink_seconds);
    return std::string();
  };
  const auto done = [this, &finding](const WorkerResult& /*result*/) {
    finding.read_replay();
    // A busy machine can stall any tick once.
    if (finding.failure.kind == exploring::Failure::Kind::hung && !finding.reproduces) {
      std::remove(finding.replay.c_str());
      signatures_.erase(finding.failure.signature());
      findings_.remove_if([&](const Finding& other) { return &other == &finding; });
    }
  };
  return {work, done};
}

WorkerJob Exploration::job_for(Round round) {
  const auto shared = std::make_shared<const Round>(std::move(round));
  const auto work = [this, shared](Pulse& pulse) {
    const exploring::Heartbeat beat = [&](std::size_t outing, Tick tick) {
      pulse.begin_part(outing);
      pulse.beat(tick);
      return tick % 16 != 15 || elapsed() < options_.seconds;
    };
    return play_round(*origins_, search_.archive(), *shared, search_.seen(), beat).pack();
  };
  const auto done = [this, shared](const WorkerResult& result) {
    searched_ = elapsed();
    if (result.death.empty()) {
      take_report(*shared, Report::unpack(result.output, *shared));
    } else {
      take_death(*shared, result);
    }
  };
  return {work, done};
}

void Exploration::take_report(const Round& round, Report report) {
  if (report.status != ReplayStatus::ok && round.front().leg.recorded) {
    bad_replays_.push_back(
        {origins_->replays[round.front().origin], report.status, report.problem});
  }
  if (!report.unloadable.empty() && !std::exchange(warned_of_loading_, true)) {
    status_.clear();
    log_warning("the game reaches a state that cannot be loaded, from a keyframe or here",
                {{"why", report.unloadable}});
  }
  for (auto& [outing, failure] : report.failures) {
    take_failure(round[outing], std::move(failure));
  }
  search_.absorb(round, std::move(report));
}

void Exploration::take_death(const Round& round, const WorkerResult& result) {
  const exploring::Outing& outing = round[result.part];
  if (result.tick) {
    search_.blame(round, result.part);
    take_failure(outing, failure_of(result));
    return;
  }
  const std::string problem = "the match cannot begin: game code " + result.death;
  if (!outing.leg.recorded) {
    throw ReplayError(ReplayStatus::crashed, problem);
  }
  bad_replays_.push_back({origins_->replays[outing.origin], ReplayStatus::crashed, problem});
}

void Exploration::take_failure(const exploring::Outing& outing, exploring::Failure failure) {
  if (findings_.size() < options_.most_findings && signatures_.insert(failure.signature()).second) {
    status_.clear();
    log_info("found", {{"what", failure.message}, {"after", as_duration(elapsed())}});
    exploring::Route route = search_.route_of(outing, failure.tick);
    findings_.push_back({std::move(failure), std::move(route), elapsed()});
    unwritten_.push_back(&findings_.back());
  }
}

void Exploration::show_progress() {
  constexpr double seconds_between_log_lines = 10;
  const std::size_t cells = search_.archive().cells();
  if (status_.due()) {
    status_.show(std::string(elapsed() < options_.seconds ? "exploring: " : "shrinking: ") +
                 as_duration(elapsed()) + ", " + counted(search_.ticks(), "tick") + ", " +
                 counted(cells, "state") + ", " + counted(findings_.size(), "finding"));
  } else if (!is_terminal(StandardStream::error) &&
             elapsed() > logged_ + seconds_between_log_lines) {
    logged_ = elapsed();
    log_info("exploring", {{"seconds", static_cast<int>(logged_)},
                           {"ticks", search_.ticks()},
                           {"states", cells},
                           {"findings", findings_.size()}});
  }
}

}  // namespace reprise::cli
