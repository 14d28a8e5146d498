#include "service/replay_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "access/keys.hpp"
#include "reprise/io_error.hpp"

namespace reprise::hosting {

struct ReplayFolder::File {
  std::string id;
  std::optional<std::uint64_t> keep;
  OnFailure on_failure;
  Descriptor descriptor;  ///< opened by the writer, before the syncer hears of the file
  bool is_new = true;     ///< for the syncer: its name is not yet safe in the folder

  // Under the folder's mutex:
  Bytes pending;
  std::function<void()> done;
  bool awaits_write = false;
  bool awaits_sync = false;
  bool failed = false;
};

class ReplayFolder::FileRecording final : public Recording {
 public:
  FileRecording(ReplayFolder& folder, std::shared_ptr<File> file)
      : folder_(folder), file_(std::move(file)) {}

  void append(ByteView bytes) override { folder_.append(file_, bytes); }
  void close(std::function<void()> done) override { folder_.close(file_, std::move(done)); }

 private:
  ReplayFolder& folder_;
  std::shared_ptr<File> file_;
};

namespace {

Descriptor lock_folder(const std::filesystem::path& folder) {
  const std::string name = quoted_path(folder.string());
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw IoError("cannot make the folder " + name, error.value());
  }
  Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock || ::access(folder.c_str(), W_OK) != 0) {
    throw IoError("cannot write in the folder " + name, errno);
  }
  // A server that has just been killed holds the lock until the kernel has cleared it away.
  for (int tries = 0; ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0; ++tries) {
    if (errno != EWOULDBLOCK) {
      throw IoError("cannot lock the folder " + name, errno);
    }
    if (tries == 20) {
      throw IoError("another server is recording in " + name + "; give each its own --record");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  }
  return lock;
}

}  // namespace

ReplayFolder::ReplayFolder(std::filesystem::path folder, const Limits& limits)
    : folder_(std::move(folder)),
      lock_(lock_folder(folder_)),
      max_queued_bytes_(limits.record_queue_bytes),
      sync_interval_(limits.sync),
      writer_([this] { write_loop(); }),
      syncer_([this] { sync_loop(); }) {}

ReplayFolder::~ReplayFolder() { finish(); }

std::string ReplayFolder::key() const {
  constexpr std::size_t key_bytes = 32;
  const std::string name = folder_ / ".seat-key";
  const Descriptor file(::open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file) {
    throw IoError("cannot open " + quoted_path(name), errno);
  }
  std::string bytes(key_bytes, '\0');
  if (::pread(file.get(), bytes.data(), key_bytes, 0) == key_bytes) {
    return bytes;
  }
  // One that was cut short never got as far as a client.
  bytes = random_bytes(key_bytes);
  if (const int error = file.write_all(bytes_of(bytes)); error != 0 || ::fsync(file.get()) != 0) {
    throw IoError("cannot write " + quoted_path(name), error != 0 ? error : errno);
  }
  return bytes;
}

std::vector<std::string> ReplayFolder::ids() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (entry.path().extension() == ".rpl" && entry.is_regular_file()) {
      found.push_back(entry.path().stem());
    }
  }
  std::ranges::sort(found);
  return found;
}

bool ReplayFolder::is_being_written(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  return open_ids_.contains(id);
}

std::unique_ptr<Recording> ReplayFolder::open(const std::string& id,
                                              std::optional<std::uint64_t> keep,
                                              OnFailure on_failure) {
  const std::scoped_lock lock(mutex_);
  open_ids_.insert(id);
  return std::make_unique<FileRecording>(
      *this, std::make_shared<File>(File{id, keep, std::move(on_failure)}));
}

void ReplayFolder::append(const std::shared_ptr<File>& file, ByteView bytes) {
  std::unique_lock lock(mutex_);
  if (file->failed) {
    return;
  }
  if (queued_bytes_ >= max_queued_bytes_) {
    lock.unlock();
    fail(*file, "the disk is more than " + std::to_string(max_queued_bytes_) + " bytes behind");
    return;
  }
  ByteWriter(file->pending).bytes(bytes);
  queued_bytes_ += bytes.size();
  enqueue(file);
}

void ReplayFolder::close(const std::shared_ptr<File>& file, std::function<void()> done) {
  const std::scoped_lock lock(mutex_);
  file->done = std::move(done);
  enqueue(file);
}

void ReplayFolder::enqueue(const std::shared_ptr<File>& file) {
  if (!std::exchange(file->awaits_write, true)) {
    unwritten_.push_back(file);
    has_writes_.notify_one();
  }
}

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
      if (!file->failed) {
        lock.unlock();
        if (const int error = write(*file, bytes); error != 0) {
          fail(*file, std::generic_category().message(error));
        }
        lock.lock();
      }
      queued_bytes_ -= bytes.size();
      if (is_last) {
        closing_.push_back(file);
        has_closes_.notify_one();
      } else if (!file->failed && !std::exchange(file->awaits_sync, true)) {
        unsynced_.push_back(file);
      }
    }
    batch.clear();
  }
}

int ReplayFolder::write(File& file, ByteView bytes) const {
  if (!file.descriptor) {
    const int flags = O_WRONLY | O_APPEND | O_CLOEXEC | (file.keep ? 0 : O_CREAT | O_EXCL);
    const int number = ::open(path(file.id).c_str(), flags, 0666);
    if (number < 0) {
      return errno;
    }
    file.descriptor = Descriptor(number);
    if (file.keep && ::ftruncate(number, static_cast<off_t>(*file.keep)) != 0) {
      return errno;
    }
  }
  return file.descriptor.write_all(bytes);
}

void ReplayFolder::sync_loop() {
  auto due = std::chrono::steady_clock::now() + sync_interval_;
  std::unique_lock lock(mutex_);
  while (!stop_syncing_ || !closing_.empty()) {
    has_closes_.wait_until(lock, due, [this] { return !closing_.empty() || stop_syncing_; });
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
    for (const std::shared_ptr<File>& file : routine) {
      sync(*file);
    }
    for (const std::shared_ptr<File>& file : closed) {
      sync(*file);
      file->descriptor = {};
      lock.lock();
      open_ids_.erase(file->id);
      lock.unlock();
      file->done();
    }
    lock.lock();
  }
}

void ReplayFolder::sync(File& file) {
  if (file.descriptor && ::fdatasync(file.descriptor.get()) != 0) {
    fail(file, std::generic_category().message(errno));
  }
  if (std::exchange(file.is_new, false)) {
    ::fsync(lock_.get());  // Some file systems cannot sync a folder, and have no need to.
  }
}

void ReplayFolder::fail(File& file, const std::string& why) {
  std::unique_lock lock(mutex_);
  any_failed_ = true;
  if (!std::exchange(file.failed, true)) {
    lock.unlock();
    file.on_failure(why);
  }
}

bool ReplayFolder::finish() {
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
  stop(syncer_, stop_syncing_, has_closes_);
  return !any_failed_;
}

}  // namespace reprise::hosting
