#include "replication/record_log.hpp"

#include <algorithm>

#include "chunks/chunks.hpp"
#include "packed/packed_state.hpp"
#include "reprise/game.hpp"

namespace reprise {

int RecordLog::tick_rate() const { return simulation_.game().tick_rate; }

void RecordLog::add(const TickRecord& record) {
  if (keeping_) {
    records_.resize(std::max(records_.size(), count_ + 1));
    records_[count_++] = record;
  }
}

void RecordLog::forget_before(std::optional<Tick> tick) {
  const std::size_t kept = std::min<std::size_t>(count_, ticks() - tick.value_or(ticks()));
  const auto end = records_.begin() + static_cast<std::ptrdiff_t>(count_);
  std::rotate(records_.begin(), end - static_cast<std::ptrdiff_t>(kept), end);
  count_ = kept;
  keeping_ = tick.has_value();
}

const Bytes& RecordLog::setup() {
  if (setup_.empty()) {
    ReplayHeader header{simulation_.game().name, tick_rate(), simulation_.setup()};
    for (Level& level : header.setup.levels) {
      level.map = nullptr;  // It travels apart, in parts.
    }
    setup_ = encode_header(header);
  }
  return setup_;
}

bool RecordLog::start_packing(Tick first) {
  const std::pair span(first, ticks());
  if (std::exchange(packed_span_, span) == span) {
    return false;
  }
  packed_.clear();
  write_sent_hash(simulation_.hash(), packed_);
  return true;
}

ByteView RecordLog::keyframe() {
  keeping_ = true;
  if (start_packing(ticks())) {
    pack_state(simulation_, Tables::all, packed_);
  }
  return packed_;
}

ByteView RecordLog::records_from(Tick first) {
  assert(first < ticks() && ticks() - first <= count_);
  if (start_packing(first)) {
    packer_.pack(std::span(records_).first(count_).last(ticks() - first), packed_);
  }
  return packed_;
}

}  // namespace reprise
