#pragma once

#include <filesystem>
#include <optional>

#include "hosting/storage.hpp"

namespace reprise::hosting {

/// The files of one kind in a folder of replays, each as ID.json in a folder of their own. Every
/// call may block.
class MatchFiles {
 public:
  MatchFiles(const std::filesystem::path& replays, MatchFile kind)
      : folder_(replays / (kind == MatchFile::result ? "unsent" : ".requests")) {}

  std::filesystem::path path(const std::string& id) const { return folder_ / (id + ".json"); }
  bool has(const std::string& id) const;
  /// In order.
  std::vector<std::string> ids() const;
  /// None if it is not there. Throws IoError if it cannot be read.
  std::optional<std::string> read(const std::string& id) const;

  /// It is there whole or not at all, and does not wait for the disk.
  void write(const std::string& id, const std::string& text) const;
  /// Does nothing for one that is not there.
  void sync(const std::string& id) const;
  void remove(const std::string& id) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace reprise::hosting
