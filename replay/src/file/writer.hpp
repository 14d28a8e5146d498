#pragma once

#include <optional>

#include "file/chunk_writer.hpp"
#include "world/projection.hpp"

namespace reprise {

struct WriterOptions {
  /// Hands over a chunk for every 200 ms of play, so that a killed process loses little. Otherwise
  /// a chunk runs from keyframe to keyframe, which is smaller.
  bool live = false;
  /// Keeps the state after every tick, so that a divergence is explained at its very tick.
  bool trace = false;
  Metadata metadata;
  /// For going on with a replay that was begun by a build with less state: its description.
  const Description* recorded = nullptr;
};

/// Records a match. It does no I/O, and allocates only for keyframes once its buffers have grown.
/// Destroying it without `finish` leaves the replay incomplete, as a crash would.
class ReplayWriter {
 public:
  static constexpr int keyframe_seconds = 10;

  /// Hands over the header. The simulation must not have been stepped.
  ReplayWriter(const Simulation& simulation, ReplaySink sink, const WriterOptions& options = {});
  /// Goes on with a replay that has been cut to `point.bytes`. Of the options, only `live` and
  /// `recorded` count.
  ReplayWriter(const Simulation& simulation, AppendPoint point, ReplaySink sink,
               const WriterOptions& options = {});

  /// Plays one tick and records it. If game code throws, this finishes the replay so that it
  /// reproduces the error, and throws on.
  void step(Simulation& simulation, const TickRecord& record);
  /// Hands over the ticks so far.
  void flush() { chunks_.flush(); }
  void note(const chunk::Note& note) { chunks_.write_note(note); }
  /// Hands over the final keyframe, the result and the index. Once either of these two has been
  /// called, they do nothing.
  void finish(const Simulation& simulation);
  void finish(const Fault& fault);

  /// Of the last tick, as the replay holds it.
  std::uint64_t hash() const { return hash_; }
  /// What the sink has been given.
  const AppendPoint& written() const { return chunks_.written(); }

 private:
  void write_header(const Simulation& simulation, const Metadata& metadata);
  void trace(const Simulation& simulation);
  void write_keyframe(const Simulation& simulation);
  ByteView packed_state(const Simulation& simulation, bool whole);

  ChunkWriter chunks_;
  std::optional<Projection> projection_;
  Tick keyframe_period_;
  Tick chunk_period_;
  std::uint64_t hash_;
  bool finished_ = false;
};

}  // namespace reprise
