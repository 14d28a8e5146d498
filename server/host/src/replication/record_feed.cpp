#include "replication/record_feed.hpp"

#include <algorithm>

namespace reprise {

void RecordFeed::acknowledge(Tick tick) {
  if (assured_ && tick < sent_) {
    assured_ = std::max(*assured_, tick + 1);
  }
}

std::optional<RecordFeed::Batch> RecordFeed::next(RecordLog& log, bool lossy) {
  constexpr std::size_t most_bytes_repeated = 1000;
  const auto second = static_cast<Tick>(log.tick_rate());
  sent_ = log.ticks();
  if (owes_keyframe_ && sent_ >= keyframe_allowed_from_) {
    owes_keyframe_ = false;
    keyframe_allowed_from_ = sent_ + second;
    assured_ = sent_;
    return Batch{std::nullopt, log.keyframe(), true};
  }
  const Tick first = assured_.value_or(sent_);
  if (first == sent_) {
    return std::nullopt;
  }
  const ByteView payload = log.records_from(first);
  const bool reliable = !lossy || payload.size() > most_bytes_repeated || sent_ - first > second;
  assured_ = reliable ? sent_ : first;
  return Batch{first, payload, reliable};
}

}  // namespace reprise
