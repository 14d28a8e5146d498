#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <set>
#include <thread>

#include "hosting/config.hpp"
#include "hosting/environment.hpp"
#include "io/files.hpp"

namespace reprise::hosting {

/// Replays as ID.rpl in a folder that one server holds at a time. One thread writes and another
/// syncs, so a slow sync holds up neither a tick nor the writes that must outlive a kill.
class ReplayFolder final : public Storage {
 public:
  /// Makes the folder if need be, and locks it. Throws IoError.
  ReplayFolder(std::filesystem::path folder, const Limits& limits);
  ~ReplayFolder() override;

  std::unique_ptr<Recording> open(const std::string& id, std::optional<std::uint64_t> keep,
                                  OnFailure on_failure) override;
  std::vector<std::string> ids() const override;
  Source read(const std::string& id) const override { return Source::file(path(id)); }
  std::string path(const std::string& id) const override { return folder_ / (id + ".rpl"); }

  /// The key that seat secrets derive from. It is made on first use, and kept in the folder.
  std::string key() const;
  bool is_being_written(const std::string& id) const;
  /// Waits until every closed recording is on disk. False if any recording has failed.
  bool finish();

 private:
  struct File;
  class FileRecording;
  using Files = std::vector<std::shared_ptr<File>>;

  void append(const std::shared_ptr<File>& file, ByteView bytes);
  void close(const std::shared_ptr<File>& file, std::function<void()> done);
  void enqueue(const std::shared_ptr<File>& file);
  void write_loop();
  int write(File& file, ByteView bytes) const;
  void sync_loop();
  void sync(File& file);
  void fail(File& file, const std::string& why);

  std::filesystem::path folder_;
  Descriptor lock_;
  std::size_t max_queued_bytes_;
  std::chrono::milliseconds sync_interval_;

  mutable std::mutex mutex_;
  std::condition_variable has_writes_;
  std::condition_variable has_closes_;
  Files unwritten_;
  Files unsynced_;
  Files closing_;
  std::set<std::string> open_ids_;
  std::size_t queued_bytes_ = 0;
  bool stop_writing_ = false;
  bool stop_syncing_ = false;
  bool any_failed_ = false;

  std::thread writer_;
  std::thread syncer_;
};

}  // namespace reprise::hosting
