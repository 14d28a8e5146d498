#include "service/match_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "io/files.hpp"
#include "reprise/io_error.hpp"

namespace reprise::hosting {

bool MatchFiles::has(const std::string& id) const { return ::access(path(id).c_str(), F_OK) == 0; }

std::vector<std::string> MatchFiles::ids() const {
  std::vector<std::string> found;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, absent)) {
    if (entry.path().extension() == ".json") {
      found.push_back(entry.path().stem());
    }
  }
  std::ranges::sort(found);
  return found;
}

std::optional<std::string> MatchFiles::read(const std::string& id) const {
  constexpr std::size_t max_bytes = std::size_t{64} << 20U;
  const Descriptor file(::open(path(id).c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  const int error = file ? file.read_all(text, max_bytes) : errno;
  if (error == ENOENT) {
    return std::nullopt;
  }
  if (error != 0) {
    throw IoError("cannot read " + quoted_path(path(id).string()), error);
  }
  return text;
}

void MatchFiles::write(const std::string& id, const std::string& text) const {
  // One thread writes, so one name will do, and a crash leaves no more than that behind.
  const std::filesystem::path draft = folder_ / ".draft";
  ::mkdir(folder_.c_str(), 0777);
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || file.write_all(bytes_of(text)) != 0 ||
      ::rename(draft.c_str(), path(id).c_str()) != 0) {
    ::unlink(draft.c_str());
  }
}

void MatchFiles::sync(const std::string& id) const {
  if (has(id)) {
    for (const std::filesystem::path& each : {path(id), folder_, folder_.parent_path()}) {
      ::fsync(Descriptor(::open(each.c_str(), O_RDONLY | O_CLOEXEC)).get());
    }
  }
}

void MatchFiles::remove(const std::string& id) const { ::unlink(path(id).c_str()); }

}  // namespace reprise::hosting
