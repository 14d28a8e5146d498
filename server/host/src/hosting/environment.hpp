#pragma once

// All that match logic knows of the world besides its connections. The server passes the real
// things, and tests pass fakes.

#include <functional>
#include <string>
#include <vector>

#include "hosting/events.hpp"
#include "hosting/storage.hpp"
#include "process/activity.hpp"
#include "transport/connection.hpp"

namespace reprise::hosting {

struct ThreadUsage {
  Instant cpu_time{};
  std::int64_t sleeps = 0;  ///< how often it has given the processor up by itself
};

/// Any thread may call any of these.
struct Environment {
  std::function<Instant()> now;
  /// Of the calling thread.
  std::function<ThreadUsage()> thread_usage = [] { return ThreadUsage(); };
  std::function<std::int64_t()> unix_time;
  std::function<std::uint64_t()> random;
  std::vector<HostThread> threads{HostThread{}};
  /// Asks that a thread call `Host::wake` soon, though not from within this call.
  std::function<void(std::size_t thread)> request_wake;
  /// Runs work that may take long on a thread that plays no match, or else at once.
  std::function<void(std::function<void()>)> run_aside = [](const auto& work) { work(); };
  /// Where the calling thread says what it is doing. Null if nothing outlives the process.
  std::function<Activity*()> activity = []() -> Activity* { return nullptr; };
  /// Keeps a value for the process that takes over if this one dies. An empty one is forgotten.
  std::function<void(const std::string& key, const std::string& value)> remember =
      [](const auto& /*key*/, const auto& /*value*/) {};
  HostObserver observer;
  Storage* storage = nullptr;  ///< null to record nothing
  std::string key;             ///< that seat secrets derive from
};

}  // namespace reprise::hosting
