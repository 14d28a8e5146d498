#include "brains/exec_brain.hpp"

#include <algorithm>
#include <cstring>

#include "brains/exec_protocol.hpp"
#include "io/quantities.hpp"
#include "process/interrupt.hpp"

namespace reprise {
namespace {

constexpr std::size_t max_answer_bytes = std::size_t{64} << 10U;
constexpr std::size_t max_unread_bytes = std::size_t{64} << 20U;
constexpr std::size_t error_bytes_shown = 4096;
constexpr double seconds_to_start = 2;
constexpr double seconds_to_exit = 2;

bool is_blank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

}  // namespace

ExecBrain::ExecBrain(BrainContext context) : context_(std::move(context)) {
  if (is_blank(context_.argument)) {
    reject("--brain: name the command, as in 'exec:python3 bot.py'");
  }
}

ExecBrain::~ExecBrain() {
  try {
    if (exit_by_) {
      child_->wait(*exit_by_);
    }
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): it is killed sooner
  }
}

void ExecBrain::start(const BotOptions& options) {
  seconds_allowed_ = options.deadline;
  // Python holds back what it prints to a pipe, and a first bot would seem to hang.
  child_.emplace(ProcessOptions{.arguments = shell_command(context_.argument),
                                .environment = {"PYTHONUNBUFFERED=1"},
                                .output_limit = max_answer_bytes,
                                .error_limit = error_bytes_shown,
                                .share_errors = options.show_errors});
  child_->write(welcome_line(context_));
}

void ExecBrain::ask(const Observation& observation) {
  if (const std::string_view extra = child_->output(); !is_blank(extra)) {
    reject("printed " + in_quotes(extra.substr(0, extra.find('\n', 1))) +
           " unasked; print one line for each observe, and nothing else");
  }
  if (child_->unsent() > max_unread_bytes) {
    reject("does not read what it is sent");
  }
  child_->write(observe_line(observation, context_.seat));
  deadline_.reset();
  // If the pipe is full, the rest is sent only in `collect`, which may wait for another program.
  if (child_->unsent() == 0) {
    start_clock();
  }
}

void ExecBrain::start_clock() {
  deadline_ = seconds_from_now(seconds_allowed_ + (has_answered_ ? 0 : seconds_to_start));
}

bool ExecBrain::collect(Decision& decision, Deadline until) {
  if (!deadline_) {
    start_clock();
  }
  for (;;) {
    const std::optional<std::string> line = child_->read_line(std::min(until, *deadline_));
    if (line && !is_blank(*line)) {
      read_answer(*line, context_.bindings, decision);
      has_answered_ = true;
      return true;
    }
    if (child_->flooded() || Deadline::clock::now() >= *deadline_ ||
        (!line && child_->output_ended())) {
      explain_silence();
    }
    if (!line) {
      return false;
    }
  }
}

void ExecBrain::explain_silence() {
  const std::string_view partial = child_->output();
  if (child_->flooded()) {
    reject("flooded its output with more than " + std::to_string(max_answer_bytes) +
           " bytes: " + in_quotes(partial));
  }
  if (!child_->output_ended()) {
    reject("did not answer within " + as_duration(seconds_allowed_) +
           (is_blank(partial) ? "; does it flush its output?"
                              : "; it printed " + in_quotes(partial) + " but no newline"));
  }
  constexpr int first_signal_code = 128;
  const std::optional<int> code = child_->wait(seconds_from_now(0.5));
  if (!code) {
    reject("closed its output");
  }
  reject("exited with code " + std::to_string(*code) +
         (*code > first_signal_code ? " (" + std::string(strsignal(*code - first_signal_code)) + ')'
                                    : ""));
}

std::string ExecBrain::errors() {
  child_->wait(seconds_from_now(0.05));  // its last words may be on their way
  return child_->errors();
}

void ExecBrain::decide(const Observation& observation, Decision& decision) {
  ask(observation);
  collect(decision, Deadline::max());
}

void ExecBrain::finish(const MatchResult& result, std::span<const Observation::Event> events) {
  child_->write(result_line(result, context_, events));
  child_->close_input();
  exit_by_ = seconds_from_now(seconds_to_exit);
}

}  // namespace reprise
