#pragma once

#include <filesystem>

#include "io/files.hpp"

namespace reprise::hosting {

/// A folder of replays, held against other servers by this process and those that it forks.
class FolderLock {
 public:
  /// Makes the folder if need be. Throws IoError.
  explicit FolderLock(const std::filesystem::path& folder);

  /// The key that seat secrets derive from. It is made on first use, and kept in the folder.
  const std::string& key() const { return key_; }

 private:
  Descriptor file_;
  Descriptor folder_;
  std::string key_;
};

}  // namespace reprise::hosting
