#include "file/tick_run.hpp"

#include "packing/zip.hpp"

namespace reprise {

void TickRun::open(const chunk::Ticks& ticks) {
  records_ = {};
  unzip(ticks.records, packed_records_);
  records_.open(packed_records_);
  hashes_.assign(ticks.hashes.begin(), ticks.hashes.end());
  last_hash_ = (std::uint64_t{ticks.last_hash_high} << 32U) | hashes_.back();
  read_ = 0;
  trace_.assign(ticks.trace.bytes.begin(), ticks.trace.bytes.end());
  trace_unzipped_size_ = ticks.trace.unzipped_size;
}

void TickRun::skip_to(std::uint64_t hash) {
  hashes_.assign(1, static_cast<std::uint32_t>(hash));
  last_hash_ = hash;
  read_ = 1;
  trace_.clear();
}

void TickRun::next(TickRecord& record) {
  records_.next(record);
  if (read_ + 1 == hashes_.size()) {
    records_.close();
  }
  ++read_;
}

std::optional<ByteView> TickRun::trace() {
  if (trace_.empty() || read_ == 0) {
    return std::nullopt;
  }
  if (trace_unzipped_size_ != 0) {
    Bytes unzipped;
    unzip({trace_, trace_unzipped_size_}, unzipped);
    trace_ = std::move(unzipped);
    trace_unzipped_size_ = 0;
  }
  ByteReader states(trace_);
  for (std::size_t skipped = 1; skipped < read_; ++skipped) {
    states.sized();
  }
  return states.sized();
}

}  // namespace reprise
