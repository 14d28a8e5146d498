#include "file/reader.hpp"

#include <algorithm>
#include <utility>

#include "file/framing.hpp"
#include "file/tick_run.hpp"
#include "packed/packed_state.hpp"
#include "packing/zip.hpp"
#include "state/packed_rows.hpp"

namespace reprise {
namespace {

/// Runs `read`, and reports what it cannot decode as damage at `offset`.
template <class Read>
void decoding_at(std::uint64_t offset, Read read) {
  try {
    read();
  } catch (const DecodeError& error) {
    damaged_at(offset, error.what());
  }
}

/// Whether `read` got through without finding the file unsound.
template <class Read>
bool succeeds(Read read) {
  try {
    read();
    return true;
  } catch (const ReplayError&) {
    return false;
  }
}

Ending ending_of(const chunk::End& end) {
  Ending ending{end.ticks, end.hash, end.result};
  if (end.fault) {
    ending.fault = Fault{.message = *end.fault, .in_visible = end.fault_in_visible};
    RecordUnpacker unpacker;
    Bytes packed;
    unzip(end.fault_record, packed);
    unpacker.open(packed);
    unpacker.next(ending.fault->record);
    unpacker.close();
  }
  return ending;
}

}  // namespace

class ReplayReader::State {
 public:
  explicit State(Source source) : frames(std::move(source)) {
    const FrameReader::Frame& frame = frames.read(preamble_bytes);
    const auto* first = std::get_if<chunk::Header>(&frame.chunk);
    if (first == nullptr) {
      damaged_at(frame.offset, "the header is missing");
    }
    decoding_at(frame.offset, [&] {
      unzip(first->setup, unzipped_);
      header = decode_header(unzipped_);
    });
    start_ = frame.end;
    rewind();
  }

  bool next() {
    at_keyframe = false;
    if (status) {
      return false;
    }
    try {
      if (run.done() && !open_run()) {
        status = ReplayStatus::ok;
        return false;
      }
      read_record();
    } catch (const ReplayError& error) {
      status = error.status;
      problem = error.what();
      return false;
    }
    ++ticks;
    if (run.done()) {
      passed.bytes = run_end_;
      passed.ticks = ticks;
      passed.hash = run.last_hash();
      // Whatever is wrong with what follows, this tick is sound. The next call meets it again.
      succeeds([&] { pass_keyframe(frames.read(passed.bytes)); });
    }
    return true;
  }

  const std::optional<Ending>& ending() {
    if (!std::exchange(sought_ending_, true)) {
      succeeds([&] { read_ending(); });
    }
    return ending_;
  }

  const std::vector<IndexEntry>& keyframes() {
    ending();
    if (!index_) {
      index_.emplace();
      succeeds([&] { scan_for_keyframes(); });
    }
    return *index_;
  }

  void seek(Tick most) {
    if (most == 0) {
      rewind();
      return;
    }
    const std::vector<IndexEntry>& index = keyframes();
    for (auto entry = index.rbegin(); entry != index.rend(); ++entry) {
      if (entry->ticks <= most && succeeds([&] { jump_to(*entry); })) {
        passed.index.assign(index.begin(), entry.base());
        return;
      }
    }
    rewind();
  }

  FrameReader frames;
  ReplayHeader header;
  AppendPoint passed;  ///< the chunks that have been read to their ends
  TickRun run;
  Tick ticks = 0;
  TickRecord record;
  StateImage keyframe;
  bool at_keyframe = false;
  std::optional<ReplayStatus> status;  ///< set once there is no more to read
  std::string problem;

 private:
  void rewind() {
    passed = {.bytes = start_, .traced = header.traced};
    run.skip_to(0);
    ticks = 0;
    record.clear();
    at_keyframe = false;
    status.reset();
    problem.clear();
  }

  /// Gives false at the file's proper end.
  bool open_run() {
    const FrameReader::Frame& frame = frames.read(passed.bytes);
    if (const auto* end = std::get_if<chunk::End>(&frame.chunk)) {
      if (end->ticks != ticks || end->hash != passed.hash || end->index != passed.index) {
        damaged_at(frame.offset, "the ending does not agree with the ticks before it");
      }
      decoding_at(frame.offset, [&] { ending_of(*end); });
      frames.check_trailer(frame);
      return false;
    }
    pass_keyframe(frame);  // Only a bad one is met here, and this says what is wrong with it.
    const auto* more = std::get_if<chunk::Ticks>(&frame.chunk);
    if (more == nullptr || more->first != ticks) {
      damaged_at(frame.offset, "the chunk with tick " + std::to_string(ticks) + " is missing");
    }
    decoding_at(frame.offset, [&] { run.open(*more); });
    run_end_ = frame.end;
    return true;
  }

  void read_record() {
    try {
      run.next(record);
    } catch (const DecodeError& error) {
      if (header.newer_controls) {
        throw ReplayError(ReplayStatus::incompatible,
                          "tick " + std::to_string(ticks) +
                              " uses a control from a newer version; use a newer build");
      }
      damaged_at(passed.bytes, error.what());
    }
  }

  /// Does nothing for another kind of chunk.
  void pass_keyframe(const FrameReader::Frame& frame) {
    const auto* found = std::get_if<chunk::Keyframe>(&frame.chunk);
    if (found == nullptr) {
      return;
    }
    const Tick previous = passed.index.empty() ? 0 : passed.index.back().ticks;
    if (found->ticks != ticks || found->hash != passed.hash || ticks == previous) {
      damaged_at(frame.offset, "a keyframe is not of the tick before it");
    }
    decoding_at(frame.offset, [&] {
      unzip(found->state, unzipped_);
      unpack_state(unzipped_, header.description, keyframe);
    });
    if (hash_of(header.description, keyframe) != found->hash) {
      damaged_at(frame.offset, "a keyframe does not have the hash of its tick");
    }
    passed.index.push_back({ticks, frame.offset});
    passed.bytes = frame.end;
    at_keyframe = true;
  }

  void jump_to(const IndexEntry& entry) {
    const FrameReader::Frame& frame = frames.read(entry.offset);
    const auto* found = std::get_if<chunk::Keyframe>(&frame.chunk);
    if (found == nullptr) {
      damaged_at(entry.offset, "the index names a keyframe that is not there");
    }
    rewind();
    ticks = passed.ticks = entry.ticks;
    passed.hash = found->hash;
    run.skip_to(found->hash);
    pass_keyframe(frame);
  }

  void read_ending() {
    const std::optional<std::uint64_t> offset = frames.end_offset();
    if (!offset) {
      return;
    }
    const FrameReader::Frame& frame = frames.read(*offset);
    if (const auto* end = std::get_if<chunk::End>(&frame.chunk)) {
      frames.check_trailer(frame);
      decoding_at(frame.offset, [&] { ending_ = ending_of(*end); });
      const auto out_of_order = [](const IndexEntry& a, const IndexEntry& b) {
        return a.ticks >= b.ticks || a.offset >= b.offset;
      };
      if (std::adjacent_find(end->index.begin(), end->index.end(), out_of_order) ==
          end->index.end()) {
        index_ = end->index;
      }
    }
  }

  void scan_for_keyframes() {
    for (const FrameReader::Frame* frame = &frames.read(start_);
         !std::holds_alternative<chunk::End>(frame->chunk); frame = &frames.read(frame->end)) {
      if (const auto* found = std::get_if<chunk::Keyframe>(&frame->chunk)) {
        index_->push_back({found->ticks, frame->offset});
      }
    }
  }

  std::uint64_t start_ = 0;
  std::uint64_t run_end_ = 0;
  Bytes unzipped_;
  bool sought_ending_ = false;
  std::optional<Ending> ending_;
  std::optional<std::vector<IndexEntry>> index_;
};

ReplayReader::ReplayReader(Source source) : state_(std::make_unique<State>(std::move(source))) {}
ReplayReader::ReplayReader(ReplayReader&&) noexcept = default;
ReplayReader& ReplayReader::operator=(ReplayReader&&) noexcept = default;
ReplayReader::~ReplayReader() = default;

const ReplayHeader& ReplayReader::header() const { return state_->header; }
void ReplayReader::on_note(NoteHandler handler) { state_->frames.on_note = std::move(handler); }
bool ReplayReader::next() { return state_->next(); }
Tick ReplayReader::ticks() const { return state_->ticks; }
const TickRecord& ReplayReader::record() const { return state_->record; }
bool ReplayReader::matches(std::uint64_t hash) const { return state_->run.matches(hash); }
std::uint32_t ReplayReader::short_hash() const { return state_->run.short_hash(); }
const StateImage* ReplayReader::keyframe() const {
  return state_->at_keyframe ? &state_->keyframe : nullptr;
}

std::optional<StateImage> ReplayReader::recorded_state() {
  if (state_->at_keyframe) {
    return state_->keyframe;
  }
  try {
    if (const std::optional<ByteView> packed = state_->run.trace()) {
      StateImage image;
      unpack_state(*packed, header().description, image);
      if (matches(hash_of(header().description, image))) {
        return image;
      }
    }
    return std::nullopt;
  } catch (const DecodeError&) {
    return std::nullopt;
  }
}

ReplayStatus ReplayReader::status() const { return state_->status.value_or(ReplayStatus::ok); }
const std::string& ReplayReader::problem() const { return state_->problem; }
AppendPoint ReplayReader::append_point() const { return state_->passed; }
const std::optional<Ending>& ReplayReader::ending() { return state_->ending(); }
const std::vector<IndexEntry>& ReplayReader::keyframes() { return state_->keyframes(); }
void ReplayReader::seek(Tick ticks) { state_->seek(ticks); }

}  // namespace reprise
