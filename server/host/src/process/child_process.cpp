#include "process/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "process/interrupt.hpp"
#include "reprise/error.hpp"
#include "reprise/io_error.hpp"

namespace reprise {
namespace {

using PipeBuffer = std::array<char, 65536>;

void open_pipe(Descriptor& reader, Descriptor& writer) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw IoError("cannot open a pipe", errno);
  }
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

std::vector<char*> argument_pointers(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) {
    pointers.push_back(const_cast<char*>(word.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  std::vector<std::string> entries = changes;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view entry = *inherited;
    const std::string_view key = entry.substr(0, entry.find('=') + 1);
    if (std::ranges::none_of(changes,
                             [&](const auto& change) { return change.starts_with(key); })) {
      entries.emplace_back(entry);
    }
  }
  return entries;
}

/// Starts a program in process group `group` (0: a new one). A stream of -1 is /dev/null.
pid_t spawn(const ProcessOptions& options, pid_t group, const std::array<int, 3>& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; const int stream : streams) {
    if (stream < 0) {
      posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, stream, target);
    }
    ++target;
  }
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)
  // Asio's sockets are inherited, and a child that held one would keep its connection open.
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);
#endif
  if (!options.folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
  }

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  for (const int number : {SIGINT, SIGTERM, SIGPIPE, SIGXFSZ}) {
    sigaddset(&signals, number);
  }
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const std::vector<std::string> environment = environment_with(options.environment);
  const std::string& program = options.arguments.at(0);
  pid_t id = 0;
  const int error = posix_spawnp(&id, program.c_str(), &actions, &attributes,
                                 argument_pointers(options.arguments).data(),
                                 argument_pointers(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw IoError("cannot start " + in_quotes(program), error);
  }
  return id;
}

void wait_for_end(pid_t id) {
  while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace

Deadline seconds_from_now(double seconds) {
  constexpr double century = 3.2e9;
  return Deadline::clock::now() + std::chrono::duration_cast<Deadline::duration>(
                                      std::chrono::duration<double>(std::min(seconds, century)));
}

std::string how_it_ended(int status) {
  return WIFSIGNALED(status)
             ? "crashed: " + std::string(::strsignal(WTERMSIG(status)))
             : "ended its process with exit code " + std::to_string(WEXITSTATUS(status));
}

std::vector<std::string> shell_command(std::string command) {
  return {"/bin/sh", "-c", std::move(command)};
}

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view harmless =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
  if (!word.empty() && word.find_first_not_of(harmless) == std::string_view::npos) {
    return std::string(word);
  }
  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? std::string_view("'\\''") : std::string_view(&letter, 1);
  }
  return quoted + "'";
}

ChildProcess::ChildProcess(const ProcessOptions& options)
    : output_limit_(options.output_limit), error_limit_(options.error_limit) {
  Descriptor output_writer;
  Descriptor error_writer;
  open_pipe(input_reader_, input_pipe_);
  open_pipe(output_pipe_, output_writer);
  open_pipe(error_pipe_, error_writer);
  for (const Descriptor* ours : {&input_pipe_, &output_pipe_, &error_pipe_}) {
    fcntl(ours->get(), F_SETFL, O_NONBLOCK);
  }
  start_guard();
  try {
    const int errors = options.share_errors ? STDERR_FILENO : error_writer.get();
    id_ = spawn(options, guard_, {input_reader_.get(), output_writer.get(), errors});
  } catch (...) {
    end_group();
    throw;
  }
}

ChildProcess::~ChildProcess() { end_group(); }

// No handler of ours runs on SIGKILL, but the kernel does close our pipes. So a shell leads the
// child's process group, and kills the group when the pipe from us ends. While we have not reaped
// that shell, the group's id cannot pass to a stranger either.
void ChildProcess::start_guard() {
  Descriptor reader;
  open_pipe(reader, lifeline_);
  guard_ = spawn({shell_command("trap '' HUP INT TERM; read -r _; kill -s KILL 0")}, 0,
                 {reader.get(), -1, -1});
}

void ChildProcess::end_group() {
  kill(-guard_, SIGKILL);
  if (id_ != 0 && !exit_code_) {
    kill(id_, SIGKILL);
    wait_for_end(id_);
  }
  wait_for_end(guard_);
}

void ChildProcess::signal(int number) const {
  if (!exit_code_) {
    kill(id_, number);
  }
}

void ChildProcess::write(std::string_view text) {
  unsent_ += text;
  send();
}

void ChildProcess::close_input() {
  closing_input_ = true;
  send();
}

std::optional<std::string> ChildProcess::read_line(Deadline deadline) {
  for (bool late = false;;) {
    const std::string_view unread = output();
    const std::size_t end = unread.find('\n');
    if (end != std::string_view::npos || (output_ended() && !unread.empty() && !flooded_)) {
      taken_ += std::min(end, unread.size() - 1) + 1;
      return std::string(unread.substr(0, end));
    }
    if (late || flooded_ || output_ended()) {
      return std::nullopt;
    }
    late = Deadline::clock::now() >= deadline;
    exchange(deadline);
  }
}

std::optional<int> ChildProcess::wait(Deadline deadline) {
  for (bool late = false; !exit_code_ && !late;) {
    late = Deadline::clock::now() >= deadline;
    exchange(deadline);
    reap();
  }
  return exit_code_;
}

// An exit wakes no poll if a descendant keeps the pipes open, or if they closed before it. So this
// waits in slices, and looks for an exit after each quiet one.
void ChildProcess::exchange(Deadline deadline) {
  using std::chrono::milliseconds;
  throw_if_interrupted();
  const milliseconds slice(output_pipe_ || error_pipe_ ? 20 : 1);
  const Deadline now = Deadline::clock::now();
  const milliseconds left = std::chrono::ceil<milliseconds>(std::max(deadline, now) - now);
  std::array<pollfd, 3> pipes{{{output_pipe_.get(), POLLIN, 0},
                               {error_pipe_.get(), POLLIN, 0},
                               {unsent_.empty() ? -1 : input_pipe_.get(), POLLOUT, 0}}};
  if (poll(pipes.data(), pipes.size(), static_cast<int>(std::min(left, slice).count())) <= 0) {
    reap();
  }
  if (pipes[0].revents != 0) {
    receive_output();
  }
  if (pipes[1].revents != 0) {
    receive_errors();
  }
  if (pipes[2].revents != 0) {
    send();
  }
}

void ChildProcess::send() {
  if (!unsent_.empty() && input_pipe_) {
    const ssize_t sent = ::write(input_pipe_.get(), unsent_.data(), unsent_.size());
    unsent_.erase(0, static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
  }
  if (unsent_.empty() && closing_input_) {
    input_pipe_ = {};
  }
}

bool ChildProcess::receive_output() {
  PipeBuffer buffer;
  const ssize_t size = read(output_pipe_.get(), buffer.data(), buffer.size());
  if (size == 0) {
    output_pipe_ = {};
  } else if (size > 0 && !flooded_) {
    output_.erase(0, std::exchange(taken_, 0));
    output_.append(buffer.data(), static_cast<std::size_t>(size));
    flooded_ = output_.size() > output_limit_;
  }
  return size > 0;
}

bool ChildProcess::receive_errors() {
  PipeBuffer buffer;
  const ssize_t size = read(error_pipe_.get(), buffer.data(), buffer.size());
  if (size == 0) {
    error_pipe_ = {};
  } else if (size > 0) {
    errors_.append(buffer.data(), static_cast<std::size_t>(size));
    errors_.erase(0, errors_.size() - std::min(errors_.size(), error_limit_));
  }
  return size > 0;
}

void ChildProcess::reap() {
  int status = 0;
  if (exit_code_ || waitpid(id_, &status, WNOHANG) != id_) {
    return;
  }
  exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  // Its last words are still in the pipes. A descendant could go on writing for ever.
  constexpr int most_reads = 32;
  for (int reads = 0; reads < most_reads && receive_output(); ++reads) {
  }
  for (int reads = 0; reads < most_reads && receive_errors(); ++reads) {
  }
}

ProcessResult run_process(const ProcessOptions& options, Deadline deadline,
                          std::string_view input) {
  ChildProcess child(options);
  child.write(input);
  child.close_input();
  const std::optional<int> exit_code = child.wait(deadline);
  return {exit_code, std::string(child.output()), child.errors()};
}

}  // namespace reprise
