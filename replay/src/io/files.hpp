#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "codec/bytes.hpp"

namespace reprise {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  /// Writes all of `bytes`, and gives 0 or the error's number.
  int write_all(ByteView bytes) const;
  /// Appends all that is left to read, and gives 0 or the error's number: EFBIG past `max_bytes`.
  int read_all(std::string& out, std::size_t max_bytes) const;

 private:
  int number_ = -1;
};

/// A path in quotes, whole, for a message.
std::string quoted_path(std::string_view path);

/// Pipes work too. `what` names it in messages: "script". A missing or oversized file is an
/// InputError.
std::string read_file(const std::string& path, std::string_view what, std::size_t max_bytes);
/// The same for a file that a person typed, as UTF-8 with no byte-order mark. UTF-16 with a mark is
/// converted.
std::string read_text_file(const std::string& path, std::string_view what, std::size_t max_bytes);

/// Rejects an `output` that is the same file as `input`, by whatever name.
void refuse_to_overwrite(const std::string& input, const std::string& output);

/// A file written from start to end.
class OutputFile {
 public:
  enum class Mode : std::uint8_t {
    direct,  ///< what was written stays, even if the process is killed
    atomic,  ///< the path changes only in `close`, from all of the old to all of the new
  };

  /// Throws IoError.
  explicit OutputFile(std::string path, Mode mode = Mode::direct);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Never throws: after a failure it drops the rest, so that a match can go on.
  void write(ByteView bytes);
  /// Throws IoError if anything could not be written.
  void close();

 private:
  std::string path_;
  std::string target_;
  std::string temporary_;
  Descriptor file_;
  int error_ = 0;
};

/// Makes a folder if need be. Throws IoError unless files can be written in it.
void prepare_folder(const std::string& folder);

/// Makes the first empty file `STEM<number>SUFFIX` past `last_number` that there is none of yet,
/// and gives its path. Throws IoError.
std::string reserve_file(const std::string& stem, int& last_number, std::string_view suffix);

/// A new folder under the system's temporary one. Throws IoError.
std::string make_temporary_folder(const std::string& prefix);

/// A temporary folder that is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder() : path_(make_temporary_folder("reprise")) {}
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path(std::string_view name) const { return path_ + '/' + std::string(name); }

 private:
  std::string path_;
};

}  // namespace reprise
