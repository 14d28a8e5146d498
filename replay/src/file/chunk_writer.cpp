#include "file/chunk_writer.hpp"

#include <algorithm>

#include "file/framing.hpp"
#include "packing/zip.hpp"

namespace reprise {

void ChunkWriter::write_header(const chunk::Blob& setup) { write(chunk::Header{setup}); }

void ChunkWriter::add_record(const TickRecord& record) {
  // So that a reader that does not know them asks for a newer build, and does not see damage.
  const auto announce = [&](bool& noted, SeatChange::Verb verb, chunk::Note::Kind kind) {
    if (!noted && std::ranges::count(record.changes, verb, &SeatChange::verb) != 0) {
      noted = true;
      write(chunk::Note{.kind = kind, .tick = written_.ticks});
    }
  };
  announce(noted_typed_commands_, SeatChange::Verb::send, chunk::Note::Kind::typed_commands);
  announce(noted_users_, SeatChange::Verb::user, chunk::Note::Kind::users);
  records_.add(record);
}

void ChunkWriter::add_tick(const TickRecord& record, std::uint64_t hash) {
  add_record(record);
  hash_ = hash;
  hashes_.push_back(static_cast<std::uint32_t>(hash));
}

void ChunkWriter::flush() {
  if (hashes_.empty()) {
    return;
  }
  thread_local Bytes zipped_trace;
  write(chunk::Ticks{written_.ticks, hashes_, static_cast<std::uint32_t>(hash_ >> 32U),
                     zip(records_.take(), zipped_records_), zip(trace_, zipped_trace)});
  written_.ticks += static_cast<Tick>(hashes_.size());
  written_.hash = hash_;
  hashes_.clear();
  trace_.clear();
}

void ChunkWriter::write_keyframe(const chunk::Blob& state) {
  flush();
  written_.index.push_back({written_.ticks, written_.bytes});
  write(chunk::Keyframe{written_.ticks, state, written_.hash});
}

void ChunkWriter::write_note(const chunk::Note& note) {
  flush();
  write(note);
}

void ChunkWriter::write_end(chunk::End end) {
  flush();
  end.ticks = written_.ticks;
  end.hash = written_.hash;
  end.index = std::move(written_.index);
  write(end);
}

void ChunkWriter::write_fault(const Fault& fault) {
  flush();
  add_record(fault.record);
  write_end({.fault = fault.message,
             .fault_record = zip(records_.take(), zipped_records_),
             .fault_in_visible = fault.in_visible});
}

void ChunkWriter::write(const Chunk& content) {
  // Needed only within a call, so all the matches of a thread share it.
  thread_local Bytes framed;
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

}  // namespace reprise
