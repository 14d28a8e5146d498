#pragma once

// The chunks of replay.fbs as plain structs, and their codec.

#include <map>
#include <optional>
#include <string>
#include <variant>

#include "codec/bytes.hpp"
#include "reprise/input/bindings.hpp"
#include "reprise/simulation.hpp"

namespace reprise {

/// The most that a chunk may take, in the file or unzipped.
inline constexpr std::size_t max_chunk_bytes = std::size_t{128} << 20U;
inline constexpr std::size_t max_chunk_ticks = 65536;
inline constexpr std::size_t max_fault_bytes = 4096;
inline constexpr std::size_t max_metadata_key_bytes = 256;
inline constexpr std::size_t max_metadata_bytes = 4096;
inline constexpr std::size_t max_level_text_bytes = 256;
/// Actors and values together, over all of a match's levels.
inline constexpr std::size_t max_level_entries = 500'000;

/// Labels with no effect on play, such as a match's id and name.
using Metadata = std::map<std::string, std::string, std::less<>>;

/// All that makes a replay self-contained.
struct ReplayHeader {
  std::string game;
  int tick_rate = 60;
  MatchSetup setup;
  Bindings bindings;  ///< as recorded, to name actions; a rerun uses the build's own
  Description description;
  Metadata metadata;
  bool traced = false;
  bool newer_controls = false;  ///< whether its recorder knew controls that this build does not
};

/// A size-prefixed Setup table.
Bytes encode_header(const ReplayHeader& header);
ReplayHeader decode_header(ByteView bytes);

struct IndexEntry {
  Tick ticks = 0;
  std::uint64_t offset = 0;

  friend bool operator==(const IndexEntry&, const IndexEntry&) = default;
};

namespace chunk {

struct Blob {
  ByteView bytes;
  std::uint32_t unzipped_size = 0;  ///< 0 if `bytes` is not zipped
};

struct Header {
  Blob setup;
};

struct Ticks {
  Tick first = 0;
  std::span<const std::uint32_t> hashes;
  std::uint32_t last_hash_high = 0;
  Blob records;
  Blob trace;
};

struct Keyframe {
  Tick ticks = 0;
  Blob state;
  std::uint64_t hash = 0;
};

struct End {
  Tick ticks = 0;
  std::uint64_t hash = 0;
  MatchResult result;
  std::vector<IndexEntry> index;
  std::optional<std::string> fault;
  Blob fault_record;
  bool fault_in_visible = false;
};

struct Note {
  /// The numbers are stored in files: add to the end only.
  enum class Kind : std::uint8_t {
    joined,
    exited,
    paused,
    unpaused,
    typed_commands,
    users,
    identified,  ///< comes just before the `joined` whose user it gives
    scored,      ///< comes just before the tick on which the seat leaves
    banned,
  };

  Kind kind = Kind::joined;
  Tick tick = 0;
  SeatId seat = 0;
  std::uint64_t join_number = 0;
  std::string text;
};

/// A chunk from a newer version.
struct Unknown {
  bool essential = false;
};

}  // namespace chunk

using Chunk = std::variant<chunk::Header, chunk::Ticks, chunk::Keyframe, chunk::End, chunk::Note,
                           chunk::Unknown>;

/// A size-prefixed Chunk table, which lasts until this thread's next call.
ByteView encode_chunk(const Chunk& chunk);
/// The result points into `bytes`, which must be aligned to eight. Throws DecodeError.
Chunk decode_chunk(ByteView bytes);

}  // namespace reprise
