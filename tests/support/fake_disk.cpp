#include "support/fake_disk.hpp"

#include <algorithm>
#include <utility>

#include "file/repack.hpp"

namespace reprise::test {

struct FakeDisk::File {
  FakeDisk& disk;
  std::string id;
  std::optional<std::uint64_t> keep;
  Callbacks callbacks;
  std::uint64_t written = 0;
  bool failed = false;

  void write(ByteView bytes) {
    if (failed) {
      return;
    }
    Bytes& content = disk.files[id];
    if (const auto size = std::exchange(keep, std::nullopt)) {
      content.resize(*size);
    }
    const std::size_t count = std::min(bytes.size(), disk.room);
    ByteWriter(content).bytes(bytes.first(count));
    disk.room -= count;
    written += count;
    if (count < bytes.size()) {
      fail("No space left on device");
    }
    callbacks.on_written();
  }

  void fail(const std::string& why) {
    if (!std::exchange(failed, true)) {
      if (!disk.flaws.forgets_abandoning) {
        disk.abandoned.insert(id);
      }
      callbacks.on_failure(why);
    }
  }

  void close(hosting::Recording::Ending ending) const {
    if (ending == hosting::Recording::Ending::discarded) {
      disk.files.erase(id);
    } else if (ending == hosting::Recording::Ending::finished && !failed) {
      Bytes smaller;
      repack_replay(disk.read(id), [&](ByteView bytes) { ByteWriter(smaller).bytes(bytes); });
      disk.files[id] = std::move(smaller);
    }
  }
};

class FakeDisk::FileRecording final : public hosting::Recording {
 public:
  explicit FileRecording(File file) : file_(std::make_shared<File>(std::move(file))) {}

  void append(ByteView bytes) override {
    appended_ += bytes.size();
    file_->disk.later(
        [file = file_, kept = Bytes(bytes.begin(), bytes.end())] { file->write(kept); });
  }
  void keep(hosting::MatchFile kind, std::string text) override {
    file_->disk.later([file = file_, kind, kept = std::move(text)] {
      if (kept.size() <= file->disk.room) {
        file->disk.match_files[kind][file->id] = kept;
      }
    });
  }
  std::uint64_t written() const override {
    if (file_->failed) {
      return abandoned;
    }
    return file_->disk.flaws.says_written_early ? appended_ : file_->written;
  }
  void abandon(const std::string& why) override {
    file_->disk.later([file = file_, why] { file->fail(why); });
  }
  void close(Ending ending, std::function<void(bool)> done) override {
    file_->disk.later([file = file_, ending, then = std::move(done)] {
      file->close(ending);
      then(file->disk.files.contains(file->id));
    });
  }

 private:
  std::shared_ptr<File> file_;
  std::uint64_t appended_ = 0;
};

std::unique_ptr<hosting::Recording> FakeDisk::open(const std::string& id,
                                                   std::optional<std::uint64_t> keep,
                                                   Callbacks callbacks) {
  return std::make_unique<FileRecording>(File{*this, id, keep, std::move(callbacks)});
}

void FakeDisk::later(std::function<void()> work) {
  const Instant after_last =
      queue_.empty() || spacing == Instant() ? Instant() : queue_.back().due + spacing;
  queue_.push_back({std::max(now_ + latency, after_last), std::move(work)});
  advance();
}

void FakeDisk::advance() {
  while (next_work() <= now_) {
    const Work work = std::move(queue_.front());
    queue_.pop_front();
    work.run();
  }
}

Instant FakeDisk::next_work() const {
  return queue_.empty() ? Instant::max() : std::max(queue_.front().due, stalled_until);
}

std::vector<std::string> FakeDisk::ids() const {
  std::vector<std::string> all;
  all.reserve(files.size());
  for (const auto& [id, bytes] : files) {
    all.push_back(id);
  }
  return all;
}

std::vector<std::string> FakeDisk::requests() const {
  std::vector<std::string> texts;
  if (const auto kept = match_files.find(hosting::MatchFile::request); kept != match_files.end()) {
    for (const auto& [id, text] : kept->second) {
      texts.push_back(text);
    }
  }
  return texts;
}

Bytes& FakeDisk::only_file() {
  if (files.size() != 1) {
    throw std::runtime_error("expected one replay, but there are " + std::to_string(files.size()));
  }
  return files.begin()->second;
}

}  // namespace reprise::test
