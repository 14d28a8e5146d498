#pragma once

#include <functional>

#include "chunks/chunks.hpp"
#include "packed/packed_records.hpp"

namespace reprise {

/// Takes the next bytes of a replay: always whole chunks, which last only for the call.
using ReplaySink = std::function<void(ByteView)>;

/// Where the good prefix of an unfinished replay ends.
struct AppendPoint {
  std::uint64_t bytes = 0;
  Tick ticks = 0;
  std::uint64_t hash = 0;
  std::vector<IndexEntry> index;
  bool traced = false;
};

/// How game code failed while recording. It comes after the last hashed tick.
struct Fault {
  std::string message;
  TickRecord record;        ///< of the tick that failed
  bool in_visible = false;  ///< no tick failed, but `visible` or `snapshot_priority`
};

/// Gathers ticks into chunks, and keeps what a replay's chunks must agree on. It needs no game.
class ChunkWriter {
 public:
  /// A chunk should close once it holds this much, which keeps a reader's memory small.
  static constexpr std::size_t full_bytes = std::size_t{4} << 20U;

  ChunkWriter(AppendPoint point, ReplaySink sink)
      : sink_(std::move(sink)), written_(std::move(point)) {}

  void write_header(const chunk::Blob& setup);
  /// The record must have passed `check_recordable`. Only the last tick of a chunk needs more
  /// than the low half of its hash.
  void add_tick(const TickRecord& record, std::uint64_t hash);
  void add_trace(ByteView state) { ByteWriter(trace_).sized(state); }
  /// Closes the chunk of the ticks that wait. All that follows here does so first.
  void flush();
  void write_keyframe(const chunk::Blob& state);
  void write_note(const chunk::Note& note);
  /// This fills in the ticks, the hash and the index.
  void write_end(chunk::End end);
  void write_fault(const Fault& fault);

  std::size_t waiting_ticks() const { return hashes_.size(); }
  bool full() const { return records_.size() + trace_.size() >= full_bytes; }
  /// What the sink has been given.
  const AppendPoint& written() const { return written_; }

 private:
  void add_record(const TickRecord& record);
  void write(const Chunk& content);

  ReplaySink sink_;
  AppendPoint written_;
  bool noted_typed_commands_ = false;
  bool noted_users_ = false;

  // The ticks that wait.
  RecordPacker records_;
  Bytes zipped_records_;
  std::vector<std::uint32_t> hashes_;
  std::uint64_t hash_ = 0;
  Bytes trace_;
};

}  // namespace reprise
