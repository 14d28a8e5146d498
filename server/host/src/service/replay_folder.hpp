#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <set>
#include <thread>

#include "hosting/config.hpp"
#include "hosting/storage.hpp"
#include "io/files.hpp"
#include "service/match_files.hpp"

namespace reprise::hosting {

/// Replays as ID.rpl in a folder that the caller has locked. One thread writes and another syncs,
/// so a slow sync holds up neither a tick nor the writes that clients are waiting for.
class ReplayFolder final : public Storage {
 public:
  ReplayFolder(std::filesystem::path folder, const Limits& limits);
  ~ReplayFolder() override;

  std::unique_ptr<Recording> open(const std::string& id, std::optional<std::uint64_t> keep,
                                  Callbacks callbacks) override;
  void submit() override;
  std::vector<std::string> ids() const override;
  Source read(const std::string& id) const override { return Source::file(path(id)); }
  bool is_abandoned(const std::string& id) const override;
  std::string path(const std::string& id) const override { return folder_ / (id + ".rpl"); }
  std::vector<std::string> requests() const override;

  MatchFiles match_files(MatchFile kind) const { return {folder_, kind}; }
  bool is_being_written(const std::string& id) const;
  /// Waits until every closed recording is on disk.
  void finish();

 private:
  struct File;
  class FileRecording;
  using Files = std::vector<std::shared_ptr<File>>;

  // With the mutex held:
  void enqueue(const std::shared_ptr<File>& file);
  void fail(const std::shared_ptr<File>& file, const std::string& why);

  bool is_locked_folder() const;
  void write_loop();
  void sync_loop();
  void sync(const std::shared_ptr<File>& file);
  void abandon_failed();
  void close(const std::shared_ptr<File>& file);

  std::filesystem::path folder_;
  Descriptor held_folder_;
  std::size_t max_queued_bytes_;
  std::chrono::milliseconds sync_interval_;

  mutable std::mutex mutex_;
  std::condition_variable has_writes_;
  std::condition_variable has_endings_;
  std::atomic<bool> has_unsubmitted_ = false;
  std::atomic<bool> suspending_ = false;
  Files unwritten_;
  Files unsynced_;
  Files failing_;
  Files closing_;
  std::set<std::string> open_ids_;
  std::size_t queued_bytes_ = 0;
  bool stop_writing_ = false;
  bool stop_syncing_ = false;

  std::thread writer_;
  std::thread syncer_;
};

}  // namespace reprise::hosting
