#pragma once

#include <chrono>
#include <deque>
#include <list>
#include <set>

#include "commands/explore/finding.hpp"
#include "console/progress.hpp"
#include "exploring/search.hpp"

namespace reprise::cli {

struct ExplorationOptions {
  double seconds = 60;
  double shrink_seconds = 30;
  std::uint32_t most_findings = 100;
  std::string out = "findings";
  WorkerOptions workers{.timeout = 5};
};

/// Runs a search's rounds in forked workers, and has each new failure written as a replay.
class Exploration {
 public:
  struct BadReplay {
    std::string path;
    ReplayStatus status = ReplayStatus::ok;
    std::string problem;
  };

  /// The origins must outlive it.
  Exploration(const exploring::Origins& origins, std::uint64_t seed, ExplorationOptions options);

  /// Ctrl-C ends it early, with all that it has found.
  void run();

  const exploring::Search& search() const { return search_; }
  const std::list<Finding>& findings() const { return findings_; }
  const std::vector<BadReplay>& bad_replays() const { return bad_replays_; }
  /// That were spent searching.
  double seconds() const { return searched_; }

 private:
  using Round = std::vector<exploring::Outing>;

  double elapsed() const;
  std::optional<WorkerJob> next_job();
  WorkerJob job_for(Finding& finding);
  WorkerJob job_for(Round round);
  void take_report(const Round& round, exploring::Report report);
  void take_death(const Round& round, const WorkerResult& result);
  void take_failure(const exploring::Outing& outing, exploring::Failure failure);
  void show_progress();

  const exploring::Origins* origins_;
  ExplorationOptions options_;
  exploring::Search search_;
  std::list<Finding> findings_;
  std::deque<Finding*> unshrunk_;
  std::set<std::string> signatures_;
  std::vector<BadReplay> bad_replays_;
  int last_file_ = 0;
  bool warned_of_loading_ = false;

  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  double searched_ = 0;
  double logged_ = 0;
  StatusLine status_;
};

}  // namespace reprise::cli
