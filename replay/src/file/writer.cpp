#include "file/writer.hpp"

#include <algorithm>
#include <utility>

#include "file/game_error.hpp"
#include "packed/packed_state.hpp"
#include "packing/zip.hpp"
#include "platform/profile.hpp"
#include "reprise/game.hpp"

namespace reprise {
namespace {

constexpr int live_chunks_a_second = 5;
/// What is left of a chunk beside a full run of records and one more tick's.
constexpr std::size_t max_state_bytes = max_chunk_bytes / 2;

/// Needed only within a call, so all the matches of a thread share it.
struct WriterScratch {
  Bytes state;
  Bytes zipped;
};

WriterScratch& writer_scratch() {
  thread_local WriterScratch scratch;
  return scratch;
}

}  // namespace

ReplayWriter::ReplayWriter(const Simulation& simulation, ReplaySink sink,
                           const WriterOptions& options)
    : ReplayWriter(simulation, AppendPoint{.traced = options.trace}, std::move(sink), options) {
  write_header(simulation, options.metadata);
}

ReplayWriter::ReplayWriter(const Simulation& simulation, AppendPoint point, ReplaySink sink,
                           const WriterOptions& options)
    : chunks_(std::move(point), std::move(sink)),
      keyframe_period_(static_cast<Tick>(simulation.game().tick_rate * keyframe_seconds)),
      chunk_period_(options.live ? static_cast<Tick>(std::max(
                                       1, simulation.game().tick_rate / live_chunks_a_second))
                                 : keyframe_period_),
      hash_(written().hash) {
  if (simulation.ticks() != written().ticks) {
    fail("a recording must start from the tick that its simulation is at");
  }
  if (options.recorded != nullptr &&
      projection_.emplace(*options.recorded, simulation).identical()) {
    projection_.reset();
  }
}

void ReplayWriter::write_header(const Simulation& simulation, const Metadata& metadata) {
  const Game& game = simulation.game();
  const Bytes setup = encode_header({game.name, game.tick_rate, simulation.setup(), game.bindings,
                                     simulation.description(), metadata, written().traced});
  // Better to refuse a match now than to find its recording unreadable later.
  try {
    decode_header(setup);
  } catch (const DecodeError& error) {
    reject(std::string("this match cannot be recorded: ") + error.what());
  }
  chunks_.write_header(zip(setup, writer_scratch().zipped));
}

void ReplayWriter::step(Simulation& simulation, const TickRecord& record) {
  if (finished_) {
    fail("a recording cannot go on once it is finished");
  }
  const Profile::Lap lap("recording");
  check_recordable(record);
  try {
    simulation.step(record);
  } catch (...) {
    finish(Fault{current_error(), record});
    throw;
  }
  if (written().traced) {
    trace(simulation);
  }
  hash_ = projection_ ? projection_->hash(simulation) : simulation.hash();
  chunks_.add_tick(record, hash_);
  if (simulation.ticks() % keyframe_period_ == 0) {
    write_keyframe(simulation);
  } else if (chunks_.waiting_ticks() >= chunk_period_ || chunks_.full()) {
    flush();
  }
}

void ReplayWriter::finish(const Simulation& simulation) {
  if (std::exchange(finished_, true)) {
    return;
  }
  if (simulation.ticks() != (written().index.empty() ? 0 : written().index.back().ticks)) {
    write_keyframe(simulation);
  }
  chunks_.write_end({.result = simulation.result()});
}

void ReplayWriter::finish(const Fault& fault) {
  if (!std::exchange(finished_, true)) {
    chunks_.write_fault(fault);
  }
}

void ReplayWriter::trace(const Simulation& simulation) {
  const ByteView state = packed_state(simulation, false);
  if (state.size() > max_state_bytes) {
    reject("this match's state is too large to trace: the limit is " +
           std::to_string(max_state_bytes) + " bytes");
  }
  chunks_.add_trace(state);
}

void ReplayWriter::write_keyframe(const Simulation& simulation) {
  flush();
  const ByteView state = packed_state(simulation, true);
  // A replay is whole without keyframes, so a state past the limit only makes seeking slow.
  if (state.size() < max_chunk_bytes - ChunkWriter::full_bytes) {
    chunks_.write_keyframe(zip(state, writer_scratch().zipped));
  }
}

ByteView ReplayWriter::packed_state(const Simulation& simulation, bool whole) {
  Bytes& state = writer_scratch().state;
  state.clear();
  if (projection_) {
    pack_state(projection_->image(simulation), state);
  } else {
    pack_state(simulation, whole ? Tables::all : Tables::hashed, state);
  }
  return state;
}

}  // namespace reprise
