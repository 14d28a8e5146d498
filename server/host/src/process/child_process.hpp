#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.hpp"

namespace reprise {

using Deadline = std::chrono::steady_clock::time_point;

/// The deadline that lies so many seconds from now.
Deadline seconds_from_now(double seconds);

/// Such as "crashed: Aborted", from the status that `waitpid` gave.
std::string how_it_ended(int status);

struct ProcessOptions {
  std::vector<std::string> arguments;    ///< the first is the program, looked for on the PATH
  std::vector<std::string> environment;  ///< "KEY=VALUE", on top of this process's own
  std::string folder;                    ///< to start in, if not the current one
  std::size_t output_limit = 256 << 20;  ///< unread output past this is dropped: see `flooded`
  std::size_t error_limit = 1 << 20;     ///< only the last so many bytes are kept
  bool share_errors = false;             ///< it writes to this process's standard error instead
};

/// The arguments that have /bin/sh run `command`.
std::vector<std::string> shell_command(std::string command);
/// `word`, quoted if a shell would not take it as one word.
std::string shell_quoted(std::string_view word);

/// A program with pipes for its three streams. Nothing here blocks past its deadline, and waits
/// throw Interrupted after a Ctrl-C that `catch_interrupts` took.
///
/// The child and all that it starts end with this object, or with this process, even if that is
/// killed. Only a descendant that leaves its process group escapes.
class ChildProcess {
 public:
  /// Throws IoError if the program cannot be started.
  explicit ChildProcess(const ProcessOptions& options);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  int id() const { return id_; }
  void signal(int number) const;

  /// Sends what the pipe will take now, and the rest during later waits.
  void write(std::string_view text);
  std::size_t unsent() const { return unsent_.size(); }
  /// The child reads the end of its input once all has been sent.
  void close_input();

  /// The next line of output, without its newline. Gives nothing at the deadline, at the end of
  /// the output, or once flooded. A deadline in the past takes only what has already come.
  std::optional<std::string> read_line(Deadline deadline);
  /// The exit code, or 128 and the number of the signal. Gives nothing at the deadline.
  std::optional<int> wait(Deadline deadline);

  /// What has come, and `read_line` has not taken.
  std::string_view output() const { return std::string_view(output_).substr(taken_); }
  const std::string& errors() const { return errors_; }
  bool output_ended() const { return !output_pipe_ || exit_code_; }
  bool flooded() const { return flooded_; }

 private:
  void start_guard();
  void end_group();
  void exchange(Deadline deadline);
  void send();
  bool receive_output();
  bool receive_errors();
  void reap();

  int guard_ = 0;
  int id_ = 0;
  std::optional<int> exit_code_;
  Descriptor lifeline_;
  Descriptor input_pipe_;
  Descriptor input_reader_;  ///< held open, so that writing to a dead child raises no SIGPIPE
  Descriptor output_pipe_;
  Descriptor error_pipe_;
  std::string unsent_;
  std::string output_;
  std::string errors_;
  std::size_t taken_ = 0;
  std::size_t output_limit_;
  std::size_t error_limit_;
  bool closing_input_ = false;
  bool flooded_ = false;
};

struct ProcessResult {
  std::optional<int> exit_code;  ///< none if it was killed at the deadline
  std::string output;
  std::string errors;
};

/// Runs a program to its end, with `input` as all that it reads.
ProcessResult run_process(const ProcessOptions& options, Deadline deadline,
                          std::string_view input = {});

}  // namespace reprise
