#include "service/replay_folder.hpp"

#include <fcntl.h>

#include <algorithm>
#include <map>
#include <utility>

#include "service/replay_file.hpp"

namespace reprise::hosting {

struct ReplayFolder::File {
  File(std::string match_id, const std::string& path, std::optional<std::uint64_t> keep,
       Callbacks given)
      : id(std::move(match_id)), on_disk(path, keep), callbacks(std::move(given)) {}

  std::string id;
  ReplayFile on_disk;
  Callbacks callbacks;
  std::atomic<std::uint64_t> written = 0;
  std::atomic<bool> abandoned = false;

  // Under the folder's mutex:
  Bytes pending;
  std::map<MatchFile, std::string> match_files;
  std::string failure;
  Recording::Ending ending = Recording::Ending::finished;
  std::function<void(bool)> done;
  bool awaits_write = false;
  bool awaits_sync = false;
};

class ReplayFolder::FileRecording final : public Recording {
 public:
  FileRecording(ReplayFolder& folder, std::shared_ptr<File> file)
      : folder_(folder), file_(std::move(file)) {}

  void append(ByteView bytes) override {
    const std::scoped_lock lock(folder_.mutex_);
    if (const std::size_t most = folder_.max_queued_bytes_; folder_.queued_bytes_ >= most) {
      folder_.fail(file_, "the disk is more than " + std::to_string(most) + " bytes behind");
    }
    if (file_->failure.empty()) {
      ByteWriter(file_->pending).bytes(bytes);
      folder_.queued_bytes_ += bytes.size();
      folder_.enqueue(file_);
    }
  }
  void keep(MatchFile kind, std::string text) override {
    const std::scoped_lock lock(folder_.mutex_);
    file_->match_files[kind] = std::move(text);
    folder_.enqueue(file_);
  }
  std::uint64_t written() const override {
    return file_->abandoned ? abandoned : file_->written.load();
  }
  void abandon(const std::string& why) override {
    const std::scoped_lock lock(folder_.mutex_);
    folder_.fail(file_, why);
  }
  void close(Ending ending, std::function<void(bool)> done) override {
    const std::scoped_lock lock(folder_.mutex_);
    file_->ending = ending;
    folder_.suspending_ = folder_.suspending_ || ending == Ending::suspended;
    file_->done = std::move(done);
    folder_.enqueue(file_);
    folder_.has_writes_.notify_one();
  }

 private:
  ReplayFolder& folder_;
  std::shared_ptr<File> file_;
};

ReplayFolder::ReplayFolder(std::filesystem::path folder, const Limits& limits)
    : folder_(std::move(folder)),
      held_folder_(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
      max_queued_bytes_(limits.record_queue_bytes),
      sync_interval_(limits.sync) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    if (entry.path().extension() == ReplayFile::leftover_extension) {
      std::filesystem::remove(entry, ignored);
    }
  }
  writer_ = std::thread([this] { write_loop(); });
  syncer_ = std::thread([this] { sync_loop(); });
}

ReplayFolder::~ReplayFolder() { finish(); }

std::vector<std::string> ReplayFolder::ids() const {
  std::vector<std::string> found;
  if (!std::filesystem::exists(folder_)) {
    return found;  // Any other failure must not pass for a folder with nothing to resume.
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (entry.path().extension() == ".rpl" && entry.is_regular_file()) {
      found.push_back(entry.path().stem());
    }
  }
  std::ranges::sort(found);
  return found;
}

bool ReplayFolder::is_abandoned(const std::string& id) const {
  return ReplayFile::is_abandoned(path(id));
}

std::vector<std::string> ReplayFolder::requests() const {
  const MatchFiles kept = match_files(MatchFile::request);
  std::vector<std::string> texts;
  for (const std::string& id : kept.ids()) {
    if (std::optional<std::string> text = kept.read(id)) {
      texts.push_back(std::move(*text));
    }
  }
  return texts;
}

bool ReplayFolder::is_being_written(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  return open_ids_.contains(id);
}

std::unique_ptr<Recording> ReplayFolder::open(const std::string& id,
                                              std::optional<std::uint64_t> keep,
                                              Callbacks callbacks) {
  const std::scoped_lock lock(mutex_);
  open_ids_.insert(id);
  return std::make_unique<FileRecording>(
      *this, std::make_shared<File>(id, path(id), keep, std::move(callbacks)));
}

void ReplayFolder::submit() {
  if (has_unsubmitted_.load(std::memory_order_relaxed) && has_unsubmitted_.exchange(false)) {
    has_writes_.notify_one();
  }
}

void ReplayFolder::enqueue(const std::shared_ptr<File>& file) {
  if (!std::exchange(file->awaits_write, true)) {
    unwritten_.push_back(file);
    has_unsubmitted_ = true;
  }
}

void ReplayFolder::fail(const std::shared_ptr<File>& file, const std::string& why) {
  if (file->failure.empty()) {
    file->failure = why;
    failing_.push_back(file);
    has_endings_.notify_one();
  }
}

/// One that has been removed and made again has neither the lock nor the seats' key.
bool ReplayFolder::is_locked_folder() const { return is_same_file(held_folder_, folder_); }

void ReplayFolder::write_loop() {
  Files batch;
  Bytes bytes;
  std::unique_lock lock(mutex_);
  for (;;) {
    has_writes_.wait(lock, [this] { return !unwritten_.empty() || stop_writing_; });
    if (unwritten_.empty()) {
      return;
    }
    batch.swap(unwritten_);
    for (const std::shared_ptr<File>& file : batch) {
      bytes.assign(file->pending.begin(), file->pending.end());
      file->pending.clear();
      file->awaits_write = false;
      const bool is_last = file->done != nullptr;
      for (const auto& [kind, text] : std::exchange(file->match_files, {})) {
        lock.unlock();
        if (is_locked_folder()) {
          match_files(kind).write(file->id, text);
        }
        lock.lock();
      }
      if (file->failure.empty()) {
        lock.unlock();
        const bool may_write = file->on_disk.is_open() || is_locked_folder();
        const std::string failure =
            may_write ? file->on_disk.write(bytes) : "its folder has been removed";
        file->written += failure.empty() ? bytes.size() : 0;
        lock.lock();
        if (!failure.empty()) {
          fail(file, failure);
        }
      }
      queued_bytes_ -= bytes.size();
      if (is_last) {
        closing_.push_back(file);
        has_endings_.notify_one();
      } else if (file->failure.empty() && !std::exchange(file->awaits_sync, true)) {
        unsynced_.push_back(file);
      }
    }
    // After the whole batch, so that a thread is woken once for all its matches.
    lock.unlock();
    for (const std::shared_ptr<File>& file : batch) {
      file->callbacks.on_written();
    }
    batch.clear();
    lock.lock();
  }
}

void ReplayFolder::sync_loop() {
  const auto has_endings = [this] { return !closing_.empty() || !failing_.empty(); };
  auto due = std::chrono::steady_clock::now() + sync_interval_;
  std::unique_lock lock(mutex_);
  while (!stop_syncing_ || has_endings()) {
    has_endings_.wait_until(lock, due, [&] { return has_endings() || stop_syncing_; });
    const Files closed = std::exchange(closing_, {});
    Files routine;
    if (const auto now = std::chrono::steady_clock::now(); now >= due) {
      due = now + sync_interval_;
      routine.swap(unsynced_);
    }
    for (const std::shared_ptr<File>& file : routine) {
      file->awaits_sync = false;
    }
    lock.unlock();
    abandon_failed();
    for (const std::shared_ptr<File>& file : routine) {
      if (!suspending_) {  // Or else a successor is waiting, which will sync them.
        sync(file);
      }
    }
    for (const std::shared_ptr<File>& file : closed) {
      close(file);
    }
    lock.lock();
  }
}

void ReplayFolder::sync(const std::shared_ptr<File>& file) {
  if (const std::string failure = file->on_disk.sync(); !failure.empty()) {
    const std::scoped_lock lock(mutex_);
    fail(file, failure);
  }
  abandon_failed();
}

/// The mark goes on the disk before the match may act as if there were no replay.
void ReplayFolder::abandon_failed() {
  std::unique_lock lock(mutex_);
  const Files failed = std::exchange(failing_, {});
  lock.unlock();
  for (const std::shared_ptr<File>& file : failed) {
    file->on_disk.abandon();
    file->callbacks.on_failure(file->failure);
    file->abandoned = true;
    file->callbacks.on_written();
  }
}

void ReplayFolder::close(const std::shared_ptr<File>& file) {
  match_files(MatchFile::result).sync(file->id);
  match_files(MatchFile::request).sync(file->id);
  if (file->ending == Recording::Ending::discarded) {
    file->on_disk.remove();
  } else if (file->abandoned) {
    file->on_disk.abandon();  // It may have been made only since.
  } else if (file->ending == Recording::Ending::finished) {
    sync(file);
    if (!file->abandoned) {
      file->on_disk.repack();
      sync(file);
    }
  } else if (!file->on_disk.exists()) {  // Its successor syncs it, and is waiting.
    sync(file);
  }
  file->on_disk.close();
  std::unique_lock lock(mutex_);
  open_ids_.erase(file->id);
  lock.unlock();
  file->done(file->on_disk.exists());
}

void ReplayFolder::finish() {
  const auto stop = [this](std::thread& thread, bool& flag, std::condition_variable& signal) {
    if (thread.joinable()) {
      std::unique_lock lock(mutex_);
      flag = true;
      lock.unlock();
      signal.notify_one();
      thread.join();
    }
  };
  stop(writer_, stop_writing_, has_writes_);
  stop(syncer_, stop_syncing_, has_endings_);
}

}  // namespace reprise::hosting
