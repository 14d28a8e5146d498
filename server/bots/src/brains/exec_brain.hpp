#pragma once

#include <optional>
#include <string>

#include "brains/bot.hpp"
#include "process/child_process.hpp"

namespace reprise {

/// A program that reads observations and prints answers. Its functions throw, with the reason, if
/// the program exits, misses its deadline or prints anything else.
class ExecBrain : public Brain {
 public:
  explicit ExecBrain(BrainContext context);
  /// Gives a program that has been told the result a moment to exit by itself.
  ~ExecBrain() override;

  void start(const BotOptions& options);
  void ask(const Observation& observation);
  /// False if the answer has not come by `until`, and there is still time.
  bool collect(Decision& decision, Deadline until);
  /// The last lines of its standard error.
  std::string errors();

  void decide(const Observation& observation, Decision& decision) override;
  void finish(const MatchResult& result) override { finish(result, {}); }
  /// With the events since it was last asked.
  void finish(const MatchResult& result, std::span<const Observation::Event> events);

 private:
  void start_clock();
  [[noreturn]] void explain_silence();

  BrainContext context_;
  std::optional<ChildProcess> child_;
  double seconds_allowed_ = 0;
  bool has_answered_ = false;
  std::optional<Deadline> deadline_;
  std::optional<Deadline> exit_by_;
};

}  // namespace reprise
