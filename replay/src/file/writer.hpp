#pragma once

#include <functional>
#include <memory>

#include "chunks/chunks.hpp"

namespace reprise {

/// Takes the next bytes of a replay: always whole chunks, which last only for the call.
using ReplaySink = std::function<void(ByteView)>;

struct WriterOptions {
  /// Hands over a chunk for every 200 ms of play, so that a killed process loses little. Otherwise
  /// a chunk runs from keyframe to keyframe, which is smaller.
  bool live = false;
  /// Keeps the state after every tick, so that a divergence is explained at its very tick.
  bool trace = false;
  Metadata metadata;
};

/// Where the good prefix of an unfinished replay ends.
struct AppendPoint {
  std::uint64_t bytes = 0;
  Tick ticks = 0;
  std::uint64_t hash = 0;
  std::vector<IndexEntry> index;
  bool traced = false;
};

/// Records a match. It does no I/O, and allocates only for keyframes once its buffers have grown.
/// Destroying it without `finish` leaves the replay incomplete, as a crash would.
class ReplayWriter {
 public:
  static constexpr int keyframe_seconds = 10;

  /// Hands over the header. The simulation must not have been stepped.
  ReplayWriter(const Simulation& simulation, ReplaySink sink, const WriterOptions& options = {});
  /// Goes on with a replay that has been cut to `point.bytes`. Of the options, only `live` counts.
  ReplayWriter(const Simulation& simulation, AppendPoint point, ReplaySink sink,
               const WriterOptions& options = {});
  ReplayWriter(ReplayWriter&&) noexcept;
  ReplayWriter& operator=(ReplayWriter&&) noexcept;
  ~ReplayWriter();

  /// Plays one tick and records it. If game code throws, this finishes the replay so that it
  /// reproduces the error, and throws on.
  void step(Simulation& simulation, const TickRecord& record);
  /// Hands over the ticks so far. Call it when play stalls, as on a pause.
  void flush();
  /// Hands over the final keyframe, the result and the index. Does nothing a second time.
  void finish(const Simulation& simulation);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace reprise
