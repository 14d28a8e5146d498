#pragma once

// All that match logic knows of the world besides its connections. The server passes the real
// things, and tests pass fakes.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hosting/events.hpp"
#include "io/source.hpp"
#include "transport/connection.hpp"

namespace reprise::hosting {

/// One replay being written. Nothing here blocks or throws.
class Recording {
 public:
  virtual ~Recording() = default;
  /// After a failure the rest is dropped.
  virtual void append(ByteView bytes) = 0;
  /// Calls `done`, from any thread, once all is on disk or has failed.
  virtual void close(std::function<void()> done) = 0;
};

/// Where replays go, each known by the id of its match.
class Storage {
 public:
  using OnFailure = std::function<void(const std::string& why)>;

  virtual ~Storage() = default;
  /// Starts a replay, or goes on with one after its first `keep` bytes. `on_failure` is called at
  /// most once, from any thread.
  virtual std::unique_ptr<Recording> open(const std::string& id, std::optional<std::uint64_t> keep,
                                          OnFailure on_failure) = 0;
  /// Of every replay that is there, in order.
  virtual std::vector<std::string> ids() const = 0;
  virtual Source read(const std::string& id) const = 0;
  virtual std::string path(const std::string& id) const = 0;
};

/// Any thread may call any of these.
struct Environment {
  std::function<Instant()> now;
  std::function<std::int64_t()> unix_time;
  std::function<std::uint64_t()> random;
  std::vector<HostThread> threads{HostThread{}};
  /// Asks that a thread call `Host::wake` soon, though not from within this call.
  std::function<void(std::size_t thread)> request_wake;
  HostObserver observer;
  Storage* storage = nullptr;  ///< null to record nothing
  std::string key;             ///< that seat secrets derive from
};

}  // namespace reprise::hosting
