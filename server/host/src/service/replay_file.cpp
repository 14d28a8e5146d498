#include "service/replay_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "file/repack.hpp"

namespace reprise::hosting {
namespace {

namespace fs = std::filesystem;

constexpr fs::perms any_write =
    fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;

std::string words_for(int error) {
  return error == 0 ? "" : std::generic_category().message(error);
}

}  // namespace

bool is_same_file(const Descriptor& opened, const fs::path& path) {
  struct stat held{};
  struct stat named{};
  return ::fstat(opened.get(), &held) == 0 && ::stat(path.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

std::string ReplayFile::write(ByteView bytes) {
  if (!is_open_) {
    const int flags = O_WRONLY | O_APPEND | O_CLOEXEC | (keep_ ? 0 : O_CREAT | O_EXCL);
    const int number = ::open(path_.c_str(), flags, 0666);
    if (number < 0) {
      return errno == ENOENT ? "its folder or file has been removed" : words_for(errno);
    }
    descriptor_ = Descriptor(number);
    is_ours_ = true;
    is_open_ = true;
    if (keep_ && ::ftruncate(number, static_cast<off_t>(*keep_)) != 0) {
      return words_for(errno);
    }
  }
  return words_for(descriptor_.write_all(bytes));
}

std::string ReplayFile::sync() {
  if (!is_open_ || !descriptor_) {
    return {};
  }
  if (!is_same_file(descriptor_, path_)) {
    return "its file has been removed or moved";
  }
  if (::fdatasync(descriptor_.get()) != 0) {
    return words_for(errno);
  }
  if (!std::exchange(name_is_synced_, true)) {
    sync_folder();
  }
  return {};
}

/// Some file systems cannot sync a folder, and have no need to.
void ReplayFile::sync_folder() const {
  ::fsync(Descriptor(::open(path_.parent_path().c_str(), O_RDONLY | O_CLOEXEC)).get());
}

void ReplayFile::repack() {
  const fs::path smaller = fs::path(path_).replace_extension(leftover_extension);
  Descriptor out(::open(smaller.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  bool whole = static_cast<bool>(out);
  try {
    repack_replay(Source::file(path_),
                  [&](ByteView bytes) { whole = whole && out.write_all(bytes) == 0; });
  } catch (const std::exception&) {
    whole = false;
  }
  if (whole && ::fdatasync(out.get()) == 0 && ::rename(smaller.c_str(), path_.c_str()) == 0) {
    descriptor_ = std::move(out);
    name_is_synced_ = false;
  } else {
    ::unlink(smaller.c_str());
  }
}

void ReplayFile::abandon() const {
  if (std::error_code ignored; is_ours_) {
    fs::permissions(path_, any_write, fs::perm_options::remove, ignored);
  }
}

bool ReplayFile::is_abandoned(const fs::path& path) {
  return (fs::status(path).permissions() & any_write) == fs::perms::none;
}

void ReplayFile::remove() {
  if (is_ours_.exchange(false)) {
    ::unlink(path_.c_str());
  }
}

bool ReplayFile::exists() const { return is_ours_ && ::access(path_.c_str(), F_OK) == 0; }

}  // namespace reprise::hosting
