#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/source.hpp"

namespace reprise::hosting {

/// What is kept beside a replay once its match has ended, each as JSON.
enum class MatchFile : std::uint8_t {
  result,   ///< until a backend has it
  request,  ///< for as long as it may be repeated
};

/// One replay being written. Nothing here blocks or throws.
class Recording {
 public:
  enum class Ending : std::uint8_t {
    finished,   ///< it is complete: make it small, and sync it
    suspended,  ///< another process will go on with it
    discarded,  ///< its match never began: remove it
  };
  /// What `written` gives once the recording has failed, and is marked as never to be resumed.
  static constexpr std::uint64_t abandoned = UINT64_MAX;

  virtual ~Recording() = default;
  /// After a failure the rest is dropped.
  virtual void append(ByteView bytes) = 0;
  /// It reaches the disk before all that is appended later, even if the recording has failed.
  virtual void keep(MatchFile kind, std::string text) = 0;
  /// How many of the appended bytes are with the kernel, and so would outlive this process.
  virtual std::uint64_t written() const = 0;
  /// Fails it on purpose.
  virtual void abandon(const std::string& why) = 0;
  /// Calls `done`, from any thread, once all is on disk or has failed.
  virtual void close(Ending ending, std::function<void(bool file_exists)> done) = 0;
};

/// Where replays go, each known by the id of its match.
class Storage {
 public:
  /// These are called from any thread.
  struct Callbacks {
    std::function<void()> on_written;                        ///< `Recording::written` has risen
    std::function<void(const std::string& why)> on_failure;  ///< at most once
  };

  virtual ~Storage() = default;
  /// Starts a replay, or goes on with one after its first `keep` bytes.
  virtual std::unique_ptr<Recording> open(const std::string& id, std::optional<std::uint64_t> keep,
                                          Callbacks callbacks) = 0;
  /// Starts to write what has been appended, so that a thread's matches share one wake-up.
  virtual void submit() {}
  /// Of every replay that is there, in order.
  virtual std::vector<std::string> ids() const = 0;
  virtual Source read(const std::string& id) const = 0;
  virtual bool is_abandoned(const std::string& id) const = 0;
  /// The text of each `MatchFile::request`.
  virtual std::vector<std::string> requests() const = 0;
  virtual std::string path(const std::string& id) const = 0;
};

}  // namespace reprise::hosting
