#include "process/hang_watch.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <utility>

namespace reprise {
namespace {

constexpr int patience_in_setting_up = 10;

struct ThreadStatus {
  bool sleeps = true;
  std::chrono::milliseconds cpu_time{};
};

std::string proc_file(int process, int thread, const std::string& name) {
  std::ostringstream text;
  text << std::ifstream("/proc/" + std::to_string(process) + "/task/" + std::to_string(thread) +
                        '/' + name)
              .rdbuf();
  return text.str();
}

/// With no /proc to ask, a thread counts as asleep, and so by the clock.
ThreadStatus status_of(int process, int thread) {
  // Counted from the state, which follows the program's name.
  constexpr std::size_t user_time = 11;
  constexpr std::size_t system_time = 12;
  const std::string stat = proc_file(process, thread, "stat");
  std::istringstream rest(stat.substr(stat.rfind(')') + 1));
  const std::vector<std::string> fields(std::istream_iterator<std::string>(rest), {});
  if (fields.size() <= system_time) {
    return {};
  }
  const long long ticks = std::stoll(fields[user_time]) + std::stoll(fields[system_time]);
  return {fields[0] == "S", std::chrono::milliseconds(ticks * 1000 / ::sysconf(_SC_CLK_TCK))};
}

bool is_debugged(int process, int thread) {
  const std::string status = proc_file(process, thread, "status");
  return !status.empty() && status.find("TracerPid:\t0\n") == std::string::npos;
}

}  // namespace

const Activity* HangWatch::look() {
  for (std::size_t at = 0; at < activities_.size(); ++at) {
    const Activity& activity = activities_[at];
    Thread& thread = threads_[at];
    const Activity::Work work = activity.work();
    if (const std::uint64_t beats = activity.beats();
        work == Activity::Work::none || beats != thread.beats) {
      thread = {.beats = beats};
      continue;
    }
    const ThreadStatus status = status_of(process_, activity.thread());
    const auto burnt = status.cpu_time - thread.cpu_time.value_or(status.cpu_time);
    thread.cpu_time = status.cpu_time;
    // Some hosts charge a thread for the whole of a virtual machine's pause.
    thread.stuck += status.sleeps ? period : std::min(burnt, 2 * period);
    const int patience = work == Activity::Work::setting_up ? patience_in_setting_up : 1;
    if (thread.stuck >= limit_ * patience) {
      if (!is_debugged(process_, activity.thread())) {
        return &activity;
      }
      thread.stuck = {};
    }
  }
  return nullptr;
}

}  // namespace reprise
