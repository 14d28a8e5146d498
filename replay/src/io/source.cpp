#include "io/source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include "io/files.hpp"
#include "reprise/error.hpp"
#include "reprise/io_error.hpp"

namespace reprise {
namespace {

void read_at(const Descriptor& file, const std::string& path, std::uint64_t offset,
             std::span<std::byte> out) {
  while (!out.empty()) {
    const ssize_t count = ::pread(file.get(), out.data(), out.size(), static_cast<off_t>(offset));
    if (count > 0) {
      out = out.subspan(static_cast<std::size_t>(count));
      offset += static_cast<std::uint64_t>(count);
    } else if (count == 0) {
      throw IoError(quoted_path(path) + " shrank while it was being read");
    } else if (const int error = errno; error != EINTR) {
      throw IoError("cannot read " + quoted_path(path), error);
    }
  }
}

}  // namespace

Source Source::file(const std::string& path) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  Descriptor opened(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat facts{};
  if (!opened || ::fstat(opened.get(), &facts) != 0) {
    const int error = errno;
    if (error == ENOENT || error == ENOTDIR) {
      reject("there is no replay at " + quoted_path(path));
    }
    throw IoError("cannot read " + quoted_path(path), error);
  }
  if (!S_ISREG(facts.st_mode)) {
    reject(quoted_path(path) +
           (S_ISDIR(facts.st_mode) ? " is a folder" : " is a pipe or a device") +
           "; name a replay file");
  }
  return {
      static_cast<std::uint64_t>(facts.st_size),
      [shared = std::make_shared<const Descriptor>(std::move(opened)), path](
          std::uint64_t offset, std::span<std::byte> out) { read_at(*shared, path, offset, out); }};
}

void Source::copy(std::uint64_t count, const std::function<void(ByteView)>& sink) const {
  Bytes block(std::size_t{1} << 16U);
  for (std::uint64_t offset = 0; offset < count; offset += block.size()) {
    block.resize(std::min<std::uint64_t>(block.size(), count - offset));
    read(offset, block);
    sink(block);
  }
}

Source Source::memory(Bytes bytes) {
  const auto shared = std::make_shared<const Bytes>(std::move(bytes));
  return {shared->size(), [shared](std::uint64_t offset, std::span<std::byte> out) {
            std::copy_n(shared->data() + offset, out.size(), out.data());
          }};
}

}  // namespace reprise
