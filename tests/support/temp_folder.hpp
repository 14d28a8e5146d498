#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace reprise::test {

/// A fresh folder, which goes with all that it holds.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  std::string path() const { return path_; }
  /// The path of something in the folder, which need not exist.
  std::string operator/(std::string_view name) const { return path_ / name; }

  /// Writes a file, and the folders that lead to it. Gives its path.
  std::string write(std::string_view name, std::string_view contents) const;
  /// The paths of the files at any depth whose names end so, sorted.
  std::vector<std::string> files(std::string_view ending = {}) const;

 private:
  std::filesystem::path path_;
};

std::string contents_of(const std::string& path);
/// The path of a file of this repository.
std::string source_path(std::string_view relative);

}  // namespace reprise::test
