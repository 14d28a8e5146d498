#pragma once

#include "chunks/chunks.hpp"
#include "packed/packed_records.hpp"

namespace reprise {

/// Walks through one Ticks chunk, of which it keeps a copy. Throws DecodeError.
class TickRun {
 public:
  void open(const chunk::Ticks& ticks);
  /// Becomes a run that has been read to its end, and left this hash.
  void skip_to(std::uint64_t hash);

  bool done() const { return read_ == hashes_.size(); }
  void next(TickRecord& record);

  /// These three are of the tick that was read last.
  std::uint32_t short_hash() const { return read_ == 0 ? 0 : hashes_[read_ - 1]; }
  bool matches(std::uint64_t hash) const {
    return done() ? hash == last_hash_ : static_cast<std::uint32_t>(hash) == short_hash();
  }
  /// The packed state, if the chunk has a trace.
  std::optional<ByteView> trace();

  std::uint64_t last_hash() const { return last_hash_; }

 private:
  std::vector<std::uint32_t> hashes_;
  std::uint64_t last_hash_ = 0;
  std::size_t read_ = 0;
  Bytes packed_records_;
  RecordUnpacker records_;
  // Most readers never look at the trace, so it is unzipped only when asked for.
  Bytes trace_;
  std::uint32_t trace_unzipped_size_ = 0;
};

}  // namespace reprise
