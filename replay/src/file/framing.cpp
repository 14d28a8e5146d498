#include "file/framing.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>

namespace reprise {
namespace {

/// As with PNG's, a transfer that strips high bits or converts line ends breaks it.
constexpr std::string_view magic = "\x89RPL\r\n\x1A\n";
constexpr std::string_view trailer_mark = "RPL.";
constexpr std::size_t window_bytes = 65536;
constexpr std::size_t prefix_bytes = sizeof(std::uint32_t);

std::uint32_t checksum_of(ByteView bytes) {
  return static_cast<std::uint32_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

[[noreturn]] void cut_short(const std::string& why) {
  throw ReplayError(ReplayStatus::incomplete, why);
}

struct FrameHead {
  explicit FrameHead(ByteReader bytes)
      : checksum(bytes.integer<std::uint32_t>()),
        complement(bytes.integer<std::uint32_t>()),
        size(bytes.integer<std::uint32_t>()) {}

  bool consistent() const { return complement == static_cast<std::uint32_t>(~size); }

  std::uint32_t checksum;
  std::uint32_t complement;
  std::uint32_t size;
};

}  // namespace

void append_preamble(Bytes& out) {
  ByteWriter writer(out);
  writer.bytes(bytes_of(magic));
  writer.integer(replay_format_version);
  writer.integer(~replay_format_version);
}

void append_frame(Bytes& out, ByteView encoded) {
  ByteWriter writer(out);
  writer.integer(checksum_of(encoded));
  writer.integer(~static_cast<std::uint32_t>(encoded.size() - prefix_bytes));
  writer.bytes(encoded);
}

void append_trailer(Bytes& out, std::uint64_t end_offset) {
  ByteWriter writer(out);
  writer.integer(end_offset);
  writer.bytes(bytes_of(trailer_mark));
}

void damaged_at(std::uint64_t offset, std::string_view why) {
  throw ReplayError(ReplayStatus::damaged,
                    "at byte " + std::to_string(offset) + ", " + std::string(why));
}

FrameReader::FrameReader(Source source) : source_(std::move(source)) {
  const ByteView start = view(0, std::min<std::uint64_t>(source_.size, preamble_bytes));
  if (text_of(start).starts_with("version https://")) {
    throw ReplayError(ReplayStatus::damaged, "it is a Git LFS pointer; run `git lfs pull`");
  }
  if (!magic.starts_with(text_of(start).substr(0, magic.size()))) {
    throw ReplayError(ReplayStatus::damaged, "it does not start as a replay does");
  }
  if (start.size() < preamble_bytes) {
    cut_short(start.empty() ? "the file is empty" : "the file ends before its header");
  }
  ByteReader reader(start.subspan(magic.size()));
  const auto version = reader.integer<std::uint32_t>();
  if (version == 0 || reader.integer<std::uint32_t>() != static_cast<std::uint32_t>(~version)) {
    damaged_at(magic.size(), "the format's version is corrupt");
  }
  if (version > replay_format_version) {
    throw ReplayError(ReplayStatus::incompatible, "it is in format " + std::to_string(version) +
                                                      ", and this build reads up to " +
                                                      std::to_string(replay_format_version) +
                                                      "; use a newer build");
  }
}

ByteView FrameReader::view(std::uint64_t offset, std::size_t size) {
  if (offset < window_offset_ || offset + size > window_offset_ + window_.size()) {
    window_.resize(std::min<std::uint64_t>(std::max(size, window_bytes), source_.size - offset));
    window_offset_ = offset;
    source_.read(offset, window_);
  }
  return ByteView(window_).subspan(offset - window_offset_, size);
}

bool FrameReader::zeros_from(std::uint64_t offset) {
  for (; offset < source_.size; offset += window_bytes) {
    const ByteView part =
        view(offset, std::min<std::uint64_t>(window_bytes, source_.size - offset));
    if (std::any_of(part.begin(), part.end(),
                    [](std::byte byte) { return byte != std::byte{0}; })) {
      return false;
    }
  }
  return true;
}

ByteView FrameReader::checked_frame(std::uint64_t offset) {
  if (offset >= source_.size) {
    cut_short("the recording was never closed");
  }
  const auto torn = [&] {
    cut_short("the chunk at byte " + std::to_string(offset) + " is cut short");
  };
  const std::uint64_t left = source_.size - offset;
  if (left < frame_head_bytes) {
    torn();
  }
  const FrameHead head{ByteReader(view(offset, frame_head_bytes))};
  if (!head.consistent()) {
    // After a power cut, a file can be longer than what reached the disk.
    zeros_from(offset) ? torn() : damaged_at(offset, "a chunk's size is corrupt");
  }
  if (head.size > max_chunk_bytes - prefix_bytes) {
    damaged_at(offset, "a chunk claims " + std::to_string(head.size) +
                           " bytes, more than the limit of " + std::to_string(max_chunk_bytes));
  }
  if (head.size > left - frame_head_bytes) {
    torn();
  }
  const ByteView encoded = view(offset + frame_head_bytes - prefix_bytes, prefix_bytes + head.size);
  if (checksum_of(encoded) != head.checksum) {
    damaged_at(offset, "a chunk fails its checksum");
  }
  return encoded;
}

const FrameReader::Frame& FrameReader::read(std::uint64_t offset) {
  if (asked_ == offset) {
    return frame_;
  }
  asked_.reset();
  for (frame_.offset = offset;; frame_.offset = frame_.end) {
    const ByteView encoded = checked_frame(frame_.offset);
    frame_.end = frame_.offset + frame_head_bytes - prefix_bytes + encoded.size();
    aligned_.resize((encoded.size() / sizeof(std::uint64_t)) + 1);
    std::memcpy(aligned_.data(), encoded.data(), encoded.size());
    try {
      frame_.chunk = decode_chunk(std::as_bytes(std::span(aligned_)).first(encoded.size()));
    } catch (const DecodeError& error) {
      damaged_at(frame_.offset, error.what());
    }
    if (const auto* note = std::get_if<chunk::Note>(&frame_.chunk)) {
      if (on_note) {
        on_note(*note, frame_.end);
      }
      continue;
    }
    const auto* unknown = std::get_if<chunk::Unknown>(&frame_.chunk);
    if (unknown == nullptr) {
      asked_ = offset;
      return frame_;
    }
    if (unknown->essential) {
      throw ReplayError(ReplayStatus::incompatible,
                        "the chunk at byte " + std::to_string(frame_.offset) +
                            " is from a newer version and cannot be skipped; use a newer build");
    }
  }
}

void FrameReader::check_trailer(const Frame& end) {
  Bytes expected;
  append_trailer(expected, end.offset);
  const std::uint64_t left = source_.size - end.end;
  const ByteView found = view(end.end, std::min<std::uint64_t>(left, trailer_bytes));
  if (!std::equal(found.begin(), found.end(), expected.begin())) {
    damaged_at(end.end, "the trailer is corrupt");
  }
  if (left < trailer_bytes) {
    cut_short("the trailer is cut short");
  }
  if (left > trailer_bytes) {
    damaged_at(end.end + trailer_bytes, "the file goes on past its end");
  }
}

std::optional<std::uint64_t> FrameReader::end_offset() {
  ByteReader trailer(view(source_.size - trailer_bytes, trailer_bytes));
  const auto offset = trailer.integer<std::uint64_t>();
  if (text_of(trailer.bytes(trailer_mark.size())) != trailer_mark) {
    return std::nullopt;
  }
  return offset;
}

bool FrameReader::any_intact_from(std::uint64_t offset) {
  for (; offset + frame_head_bytes <= source_.size; ++offset) {
    const FrameHead head{ByteReader(view(offset, frame_head_bytes))};
    if (head.consistent() && head.size <= max_chunk_bytes &&
        head.size <= source_.size - offset - frame_head_bytes &&
        checksum_of(view(offset + frame_head_bytes - prefix_bytes, prefix_bytes + head.size)) ==
            head.checksum) {
      return true;
    }
  }
  return false;
}

}  // namespace reprise
