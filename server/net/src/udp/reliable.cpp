#include "udp/reliable.hpp"

#include <algorithm>

namespace reprise::udp {

void ReliableSender::append(ByteView bytes) {
  queued_bytes_ += bytes.size();
  while (!bytes.empty()) {
    if (!has_unsent() || segments_.back().bytes.size() == piece_bytes) {
      segments_.emplace_back();
    }
    Bytes& last = segments_.back().bytes;
    const std::size_t count = std::min(bytes.size(), piece_bytes - last.size());
    ByteWriter(last).bytes(bytes.first(count));
    bytes = bytes.subspan(count);
  }
}

void ReliableSender::acknowledge(Acknowledgement acknowledgement, Instant now) {
  for (std::size_t at = 0; at < in_window(); ++at) {
    Segment& segment = segments_[at];
    const std::uint64_t number = first_ + at;
    const bool arrived = number < acknowledgement.next ||
                         (number - acknowledgement.next < segment_window &&
                          ((acknowledgement.beyond >> (number - acknowledgement.next)) & 1U) != 0);
    if (!arrived || segment.sendings == 0 || segment.acknowledged) {
      continue;
    }
    segment.acknowledged = true;
    // Of a segment that was sent twice there is no telling which copy came, so it counts for less.
    // If it counted for nothing, a link slower than the first guess would never be measured.
    const Instant error = now - segment.first_sent_at - round_trip_;
    round_trip_ += segment.sendings == 1 ? error / 4 : std::min(error, round_trip_) / 8;
  }
  for (; !segments_.empty() && segments_.front().acknowledged; ++first_) {
    queued_bytes_ -= segments_.front().bytes.size();
    segments_.pop_front();
  }
}

Instant ReliableSender::next_deadline() const {
  Instant soonest = Instant::max();
  for (std::size_t at = 0; at < in_window(); ++at) {
    soonest = std::min(soonest, due(segments_[at]));
  }
  return soonest;
}

Instant ReliableSender::due(const Segment& segment) const {
  if (segment.acknowledged) {
    return Instant::max();
  }
  if (segment.sendings == 0) {
    return Instant::zero();
  }
  // The other side answers on its next tick, hence the constant.
  const Instant patience = (round_trip_ * 5 / 4) + std::chrono::milliseconds(50);
  // Only silence is a reason to slow down. On a link that merely loses packets, a player waits.
  const int factor = heard_at_ > segment.sent_at ? 1 : std::min(segment.sendings, 4);
  return segment.sent_at + std::min<Instant>(patience * factor, std::chrono::seconds(1));
}

Acknowledgement ReliableReceiver::acknowledgement() const {
  Acknowledgement result{next_, 0};
  for (const auto& entry : early_) {
    result.beyond |= std::uint64_t{1} << (entry.first - next_);
  }
  return result;
}

}  // namespace reprise::udp
