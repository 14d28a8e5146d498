#pragma once

// A few records, as a rollback client is sent them. They are too short to be zipped, and most of
// their events are turns of the mouse, so those are taken out and named by a bit for each seat.
// docs/protocol.md has every byte.

#include <optional>

#include "packed/packed_records.hpp"

namespace reprise {

/// What is sent of a hash: its low three bytes. A desync that they miss shows in the next batch.
constexpr std::uint32_t sent_hash(std::uint64_t hash) { return hash & 0xFF'FFFFU; }
void write_sent_hash(std::uint64_t hash, Bytes& out);
std::uint32_t read_sent_hash(ByteReader& in);

class SentRecordPacker {
 public:
  /// Appends them. Each must have passed `check_recordable`.
  void pack(std::span<const TickRecord> records, Bytes& out);

 private:
  RecordPacker others_;
  TickRecord rest_;
  std::vector<std::uint64_t> masks_;
  TurnHistory history_;
  Bytes turns_;
};

/// Everything here throws DecodeError.
class SentRecordUnpacker {
 public:
  /// The bytes must outlast it.
  SentRecordUnpacker(ByteView bytes, std::size_t ticks);

  void next(TickRecord& record);
  /// Checks that nothing is left.
  void close() const;

 private:
  std::size_t mask_bytes_ = 0;
  std::optional<RecordUnpacker> others_;
  ByteReader masks_;
  ByteReader turns_;
  TurnHistory history_;
};

}  // namespace reprise
