#pragma once

// How chunks lie in a file. Integers are little-endian.
//
//   preamble   magic (8) | version (4) | ~version (4)
//   frame      checksum (4) | ~size (4) | size (4) | a Chunk FlatBuffer of `size` bytes
//   ...
//   trailer    offset of the End chunk's frame (8) | "RPL." (4)
//
// A size or a version comes with its complement, so that a flipped bit cannot pass for a file that
// was cut short or is from the future.

#include <functional>
#include <optional>

#include "chunks/chunks.hpp"
#include "file/status.hpp"
#include "io/source.hpp"

namespace reprise {

inline constexpr std::uint32_t replay_format_version = 1;
inline constexpr std::size_t preamble_bytes = 16;
inline constexpr std::size_t frame_head_bytes = 12;
inline constexpr std::size_t trailer_bytes = 12;

void append_preamble(Bytes& out);
/// `encoded` is a size-prefixed FlatBuffer.
void append_frame(Bytes& out, ByteView encoded);
void append_trailer(Bytes& out, std::uint64_t end_offset);

/// `end` is the offset of what follows the note.
using NoteHandler = std::function<void(const chunk::Note& note, std::uint64_t end)>;

/// Reads frames at any offset. Where a file is not sound, it throws ReplayError.
class FrameReader {
 public:
  struct Frame {
    std::uint64_t offset = 0;
    std::uint64_t end = 0;
    Chunk chunk;  ///< points into the reader, until it reads another
  };

  /// Checks the preamble.
  explicit FrameReader(Source source);

  /// The first chunk from `offset` on that is neither a note nor one that this version may skip.
  const Frame& read(std::uint64_t offset);
  /// Checks that the file closes with a trailer, right after this End chunk.
  void check_trailer(const Frame& end);
  /// Where the trailer says that the End chunk is.
  std::optional<std::uint64_t> end_offset();
  /// Whether a frame with a good checksum starts anywhere from `offset` on.
  bool any_intact_from(std::uint64_t offset);

  /// Hears of each note that `read` passes, every time that it does.
  NoteHandler on_note;

 private:
  ByteView view(std::uint64_t offset, std::size_t size);
  bool zeros_from(std::uint64_t offset);
  ByteView checked_frame(std::uint64_t offset);

  Source source_;
  Bytes window_;
  std::uint64_t window_offset_ = 0;
  std::vector<std::uint64_t> aligned_;
  std::optional<std::uint64_t> asked_;  ///< the offset that `frame_` answers
  Frame frame_;
};

/// Throws ReplayError (damaged).
[[noreturn]] void damaged_at(std::uint64_t offset, std::string_view why);

}  // namespace reprise
