#pragma once

#include <atomic>
#include <filesystem>
#include <optional>

#include "io/files.hpp"

namespace reprise::hosting {

/// The system calls on one replay that a server records. Each may block, and gives the reason for
/// a failure or else an empty string.
class ReplayFile {
 public:
  /// It goes on after the first `keep` bytes of a file that is there, or else makes a new one.
  ReplayFile(std::filesystem::path path, std::optional<std::uint64_t> keep)
      : path_(std::move(path)), keep_(keep), is_ours_(keep.has_value()) {}

  std::string write(ByteView bytes);
  /// This also finds out whether the file has been removed. It may run beside `write`.
  std::string sync();
  /// Puts a smaller file in the place of a finished one. If that fails, the old one stays.
  void repack();
  /// Takes the permission to write away, which says that it must not be resumed. Unlike a write,
  /// that needs no room on the disk. It may run beside `write`.
  void abandon() const;
  static bool is_abandoned(const std::filesystem::path& path);
  void remove();
  void close() { descriptor_ = {}; }
  bool exists() const;
  bool is_open() const { return is_open_; }

  /// The extension of what `repack` leaves behind if it is killed.
  static constexpr std::string_view leftover_extension = ".repacking";

 private:
  void sync_folder() const;

  std::filesystem::path path_;
  std::optional<std::uint64_t> keep_;
  std::atomic<bool> is_ours_;
  std::atomic<bool> is_open_ = false;
  Descriptor descriptor_;
  bool name_is_synced_ = false;
};

/// Whether the path still leads to what was opened.
bool is_same_file(const Descriptor& opened, const std::filesystem::path& path);

}  // namespace reprise::hosting
