#include "file/writer.hpp"

#include <algorithm>

#include "file/framing.hpp"
#include "file/game_error.hpp"
#include "packing/packed_records.hpp"
#include "packing/packed_state.hpp"
#include "packing/zip.hpp"
#include "reprise/game.hpp"

namespace reprise {
namespace {

constexpr int live_chunks_a_second = 5;
/// A chunk closes once it holds this much, which keeps a reader's memory small.
constexpr std::size_t full_chunk_bytes = std::size_t{4} << 20U;
/// What is left of a chunk beside a full run of records and one more tick's.
constexpr std::size_t max_state_bytes = max_chunk_bytes / 2;

/// Needed only within a call, so all the matches of a thread share it.
struct WriterScratch {
  Bytes state;
  Bytes zipped;
  Bytes framed;
};

WriterScratch& writer_scratch() {
  thread_local WriterScratch scratch;
  return scratch;
}

ByteView packed_state(const Simulation& simulation, Tables which) {
  Bytes& state = writer_scratch().state;
  state.clear();
  pack_state(simulation, which, state);
  return state;
}

}  // namespace

class ReplayWriter::State {
 public:
  State(const Simulation& simulation, AppendPoint point, ReplaySink sink, bool live)
      : sink_(std::move(sink)),
        written_(std::move(point)),
        keyframe_period_(static_cast<Tick>(simulation.game().tick_rate * keyframe_seconds)),
        chunk_period_(live ? static_cast<Tick>(
                                 std::max(1, simulation.game().tick_rate / live_chunks_a_second))
                           : keyframe_period_) {
    if (simulation.ticks() != written_.ticks) {
      fail("a recording must start from the tick that its simulation is at");
    }
    hashes_.reserve(chunk_period_);
  }

  void write_header(const Simulation& simulation, const Metadata& metadata) {
    const Game& game = simulation.game();
    const Bytes setup = encode_header({game.name, game.tick_rate, simulation.setup(), game.bindings,
                                       simulation.description(), metadata, written_.traced});
    // Better to refuse a match now than to find its recording unreadable later.
    try {
      decode_header(setup);
    } catch (const DecodeError& error) {
      reject(std::string("this match cannot be recorded: ") + error.what());
    }
    write(chunk::Header{zip(setup, writer_scratch().zipped)});
  }

  void step(Simulation& simulation, const TickRecord& record) {
    if (finished_) {
      fail("a recording cannot go on once it is finished");
    }
    check_recordable(record);
    try {
      simulation.step(record);
    } catch (...) {
      finish_with_fault(record, current_error());
      throw;
    }
    if (written_.traced) {
      trace(simulation);
    }
    records_.add(record);
    hash_ = simulation.hash();
    hashes_.push_back(static_cast<std::uint32_t>(hash_));
    if (simulation.ticks() % keyframe_period_ == 0) {
      write_keyframe(simulation);
    } else if (hashes_.size() >= chunk_period_ ||
               records_.size() + trace_.size() >= full_chunk_bytes) {
      flush();
    }
  }

  void flush() {
    if (hashes_.empty()) {
      return;
    }
    write(chunk::Ticks{written_.ticks, hashes_, static_cast<std::uint32_t>(hash_ >> 32U),
                       records_.take(), zip(trace_, writer_scratch().zipped)});
    written_.ticks += static_cast<Tick>(hashes_.size());
    written_.hash = hash_;
    hashes_.clear();
    trace_.clear();
  }

  void finish(const Simulation& simulation) {
    if (finished_) {
      return;
    }
    const Tick last_keyframe = written_.index.empty() ? 0 : written_.index.back().ticks;
    if (simulation.ticks() != last_keyframe) {
      write_keyframe(simulation);
    }
    write_end({.result = simulation.result()});
  }

 private:
  void trace(const Simulation& simulation) {
    const ByteView state = packed_state(simulation, Tables::hashed);
    if (state.size() > max_state_bytes) {
      reject("this match's state is too large to trace: the limit is " +
             std::to_string(max_state_bytes) + " bytes");
    }
    ByteWriter(trace_).sized(state);
  }

  void write_keyframe(const Simulation& simulation) {
    flush();
    const ByteView state = packed_state(simulation, Tables::all);
    // A replay is whole without keyframes, so a state past the limit only makes seeking slow.
    if (state.size() < max_chunk_bytes - full_chunk_bytes) {
      written_.index.push_back({written_.ticks, written_.bytes});
      write(chunk::Keyframe{written_.ticks, zip(state, writer_scratch().zipped), written_.hash});
    }
  }

  void finish_with_fault(const TickRecord& record, const std::string& message) {
    flush();
    records_.add(record);
    write_end({.fault = message, .fault_record = records_.take()});
  }

  void write_end(chunk::End end) {
    finished_ = true;
    end.ticks = written_.ticks;
    end.hash = written_.hash;
    end.index = std::move(written_.index);
    write(end);
  }

  void write(const Chunk& content) {
    Bytes& framed = writer_scratch().framed;
    framed.clear();
    if (std::holds_alternative<chunk::Header>(content)) {
      append_preamble(framed);
    }
    append_frame(framed, encode_chunk(content));
    if (std::holds_alternative<chunk::End>(content)) {
      append_trailer(framed, written_.bytes);
    }
    written_.bytes += framed.size();
    sink_(framed);
  }

  ReplaySink sink_;
  AppendPoint written_;
  Tick keyframe_period_;
  Tick chunk_period_;
  bool finished_ = false;

  // The ticks that have not been handed over yet.
  RecordPacker records_;
  std::vector<std::uint32_t> hashes_;
  std::uint64_t hash_ = 0;
  Bytes trace_;
};

ReplayWriter::ReplayWriter(const Simulation& simulation, ReplaySink sink,
                           const WriterOptions& options)
    : ReplayWriter(simulation, AppendPoint{.traced = options.trace}, std::move(sink), options) {
  state_->write_header(simulation, options.metadata);
}

ReplayWriter::ReplayWriter(const Simulation& simulation, AppendPoint point, ReplaySink sink,
                           const WriterOptions& options)
    : state_(std::make_unique<State>(simulation, std::move(point), std::move(sink), options.live)) {
}

ReplayWriter::ReplayWriter(ReplayWriter&&) noexcept = default;
ReplayWriter& ReplayWriter::operator=(ReplayWriter&&) noexcept = default;
ReplayWriter::~ReplayWriter() = default;

void ReplayWriter::step(Simulation& simulation, const TickRecord& record) {
  state_->step(simulation, record);
}
void ReplayWriter::flush() { state_->flush(); }
void ReplayWriter::finish(const Simulation& simulation) { state_->finish(simulation); }

}  // namespace reprise
