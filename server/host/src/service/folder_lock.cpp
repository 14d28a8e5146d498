#include "service/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "access/keys.hpp"
#include "process/patience.hpp"
#include "reprise/io_error.hpp"

namespace reprise::hosting {
namespace {

/// Gives 0, or the number of an error other than that another holds it.
int take_lock(const Descriptor& file, const std::string& folder_name) {
  int error = 0;
  if (!wait_for_predecessor([&] {
        error = ::flock(file.get(), LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
        return error != EWOULDBLOCK;
      })) {
    throw IoError("another server is recording in " + folder_name +
                  "; wait for it to exit, or give each its own --record");
  }
  return error;
}

std::string read_or_make_key(const std::string& path) {
  constexpr std::size_t key_bytes = 32;
  const Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file) {
    throw IoError("cannot open " + quoted_path(path), errno);
  }
  std::string bytes(key_bytes, '\0');
  if (::pread(file.get(), bytes.data(), key_bytes, 0) == key_bytes) {
    return bytes;
  }
  // One that was cut short never got as far as a client.
  bytes = random_bytes(key_bytes);
  if (const int error = file.write_all(bytes_of(bytes)); error != 0 || ::fsync(file.get()) != 0) {
    throw IoError("cannot write " + quoted_path(path), error != 0 ? error : errno);
  }
  return bytes;
}

}  // namespace

FolderLock::FolderLock(const std::filesystem::path& folder) {
  const std::string name = quoted_path(folder.string());
  std::error_code made;
  std::filesystem::create_directories(folder, made);
  if (made) {
    throw IoError("cannot make the folder " + name, made.value());
  }
  // NFS shares a lock between machines only if it is on a file that is open for writing.
  file_ = Descriptor(::open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file_ || ::access(folder.c_str(), W_OK) != 0) {
    throw IoError("cannot write in the folder " + name, errno);
  }
  if (const int error = take_lock(file_, name); error != 0) {
    throw IoError("cannot lock the folder " + name, error);
  }
  // The first release locks the folder itself, and one may be running here.
  folder_ = Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  take_lock(folder_, name);
  key_ = read_or_make_key(folder / ".seat-key");
}

}  // namespace reprise::hosting
