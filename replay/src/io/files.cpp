#include "io/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "io/text_encoding.hpp"
#include "reprise/error.hpp"
#include "reprise/io_error.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

constexpr mode_t usual_permissions = 0666;

/// Creates a file beside `target` under a name that nothing else has, and that is not a replay's.
Descriptor create_beside(const std::string& target, std::string& name) {
  const std::filesystem::path folder = std::filesystem::path(target).parent_path();
  for (int attempt = 0;; ++attempt) {
    name = folder / (".reprise-" + std::to_string(::getpid()) + '-' + std::to_string(attempt));
    Descriptor file(
        ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, usual_permissions));
    if (file || errno != EEXIST) {
      return file;
    }
  }
}

}  // namespace

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  const Descriptor old(std::exchange(number_, std::exchange(other.number_, -1)));
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    ::close(number_);
  }
}

int Descriptor::write_all(ByteView bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

int Descriptor::read_all(std::string& out, std::size_t max_bytes) const {
  std::array<char, 65536> block;
  while (out.size() <= max_bytes) {
    const ssize_t count = ::read(number_, block.data(), block.size());
    if (count == 0) {
      return 0;
    }
    if (count > 0) {
      out.append(block.data(), static_cast<std::size_t>(count));
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return EFBIG;
}

std::string quoted_path(std::string_view path) { return '\'' + printable(path) + '\''; }

std::string read_file(const std::string& path, std::string_view what, std::size_t max_bytes) {
  const std::string subject = "the " + std::string(what) + ' ' + quoted_path(path);
  std::string text;
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const int error = file ? file.read_all(text, max_bytes) : errno;
  if (error == EFBIG) {
    reject(subject + " is larger than the limit of " + std::to_string(max_bytes) + " bytes");
  }
  if (error != 0) {
    reject("cannot read " + subject + ": " + std::generic_category().message(error));
  }
  return text;
}

std::string read_text_file(const std::string& path, std::string_view what, std::size_t max_bytes) {
  return as_utf8(read_file(path, what, max_bytes));
}

void refuse_to_overwrite(const std::string& input, const std::string& output) {
  std::error_code absent;
  if (std::filesystem::equivalent(input, output, absent)) {
    reject("the output " + quoted_path(output) + " would overwrite the input " +
           quoted_path(input) + "; give it another name");
  }
}

OutputFile::OutputFile(std::string path, Mode mode) : path_(std::move(path)) {
  struct stat old{};
  const bool exists = ::stat(path_.c_str(), &old) == 0;
  if (mode == Mode::direct || (exists && !S_ISREG(old.st_mode))) {
    file_ = Descriptor(
        ::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, usual_permissions));
  } else {
    // A link stays a link, and the file that it leads to keeps its permissions.
    target_ = exists ? std::filesystem::canonical(path_).string() : path_;
    file_ = create_beside(target_, temporary_);
    if (file_ && exists) {
      ::fchmod(file_.get(), old.st_mode & 0777U);
    }
  }
  if (!file_) {
    const int error = errno;
    throw IoError("cannot write " + quoted_path(path_), error);
  }
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) {
    ::unlink(temporary_.c_str());
  }
}

void OutputFile::write(ByteView bytes) {
  if (error_ == 0) {
    error_ = file_.write_all(bytes);
  }
}

void OutputFile::close() {
  if (error_ == 0 && !temporary_.empty()) {
    if (::fsync(file_.get()) == 0 && ::rename(temporary_.c_str(), target_.c_str()) == 0) {
      temporary_.clear();
    } else {
      error_ = errno;
    }
  }
  file_ = {};
  if (error_ != 0) {
    throw IoError("cannot write " + quoted_path(path_), error_);
  }
}

void prepare_folder(const std::string& folder) {
  if (std::error_code error; !std::filesystem::create_directories(folder, error) && error) {
    throw IoError("cannot make the folder " + quoted_path(folder), error.value());
  }
  if (::access(folder.c_str(), W_OK) != 0) {
    throw IoError("cannot write in " + quoted_path(folder), errno);
  }
}

std::string reserve_file(const std::string& stem, int& last_number, std::string_view suffix) {
  for (;;) {
    std::string path = stem + std::to_string(++last_number) + std::string(suffix);
    if (Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666))) {
      return path;
    }
    if (errno != EEXIST) {
      throw IoError("cannot write " + quoted_path(path), errno);
    }
  }
}

std::string make_temporary_folder(const std::string& prefix) {
  std::string path = std::filesystem::temp_directory_path() / (prefix + "-XXXXXX");
  if (::mkdtemp(path.data()) == nullptr) {
    const int error = errno;
    throw IoError("cannot make the folder " + quoted_path(path), error);
  }
  return path;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace reprise
