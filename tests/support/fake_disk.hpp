#pragma once

#include <deque>
#include <map>
#include <set>

#include "hosting/storage.hpp"
#include "transport/connection.hpp"

namespace reprise::test {

/// A disk in memory, for a Host on a fake clock. As it is made, it takes every write at once.
class FakeDisk final : public hosting::Storage {
 public:
  /// Ways to break a Storage's contract, which a check of the host must then catch.
  struct Flaws {
    bool says_written_early = false;
    bool forgets_abandoning = false;
  };

  explicit FakeDisk(const Instant& clock) : now_(clock) {}

  std::unique_ptr<hosting::Recording> open(const std::string& id, std::optional<std::uint64_t> keep,
                                           Callbacks callbacks) override;
  std::vector<std::string> ids() const override;
  Source read(const std::string& id) const override { return Source::memory(files.at(id)); }
  bool is_abandoned(const std::string& id) const override { return abandoned.contains(id); }
  std::vector<std::string> requests() const override;
  std::string path(const std::string& id) const override { return id + ".rpl"; }

  /// Carries out the work whose time has come.
  void advance();
  /// When there is next some.
  Instant next_work() const;
  /// The process has died, and with it all that had not been written.
  void lose_unwritten() { queue_.clear(); }
  /// Throws unless there is exactly one.
  Bytes& only_file();

  std::map<std::string, Bytes> files;  ///< what the kernel has
  std::set<std::string> abandoned;
  std::map<hosting::MatchFile, std::map<std::string, std::string>>
      match_files;  ///< by their match's id
  Instant latency{};
  Instant spacing{};  ///< the least time between two pieces of work
  Instant stalled_until{};
  /// So many more bytes fit. The write that passes it is cut short, and fails.
  std::size_t room = SIZE_MAX;
  Flaws flaws;

 private:
  struct File;
  class FileRecording;
  struct Work {
    Instant due;
    std::function<void()> run;
  };

  void later(std::function<void()> work);

  const Instant& now_;
  std::deque<Work> queue_;
};

}  // namespace reprise::test
