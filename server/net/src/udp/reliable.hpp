#pragma once

// A stream of bytes over datagrams: numbered segments, sent again until they are acknowledged.

#include <cstdint>
#include <deque>
#include <map>

#include "codec/bytes.hpp"
#include "transport/connection.hpp"

namespace reprise::udp {

/// The most that a segment or a fragment holds, which leaves room for the headers around it.
inline constexpr std::size_t piece_bytes = 1150;
/// How many segments may be on their way, and so how many a receiver keeps out of order.
inline constexpr std::uint64_t segment_window = 32;

struct Acknowledgement {
  std::uint64_t next = 0;    ///< all segments before this one have come
  std::uint64_t beyond = 0;  ///< bit `i` is set if segment `next + i` has come
};

class ReliableSender {
 public:
  void append(ByteView bytes);
  void acknowledge(Acknowledgement acknowledgement, Instant now);

  /// Anything has come from the other side.
  void hear(Instant now) { heard_at_ = now; }
  /// Calls `send(number, bytes)` for each segment that is new or overdue.
  template <class Send>
  void send_due(Instant now, Send send) {
    for (std::size_t at = 0; at < in_window(); ++at) {
      Segment& segment = segments_[at];
      if (due(segment) <= now) {
        segment.sent_at = now;
        segment.first_sent_at = segment.sendings++ == 0 ? now : segment.first_sent_at;
        send(first_ + at, ByteView(segment.bytes));
      }
    }
  }
  Instant next_deadline() const;

  bool idle() const { return segments_.empty(); }
  bool has_unsent() const { return !idle() && segments_.back().sendings == 0; }
  std::size_t queued_bytes() const { return queued_bytes_; }
  std::uint64_t segment_count() const { return first_ + segments_.size(); }

 private:
  struct Segment {
    Bytes bytes;
    Instant first_sent_at{};
    Instant sent_at{};
    int sendings = 0;
    bool acknowledged = false;
  };

  std::size_t in_window() const { return std::min<std::size_t>(segments_.size(), segment_window); }
  Instant due(const Segment& segment) const;

  std::deque<Segment> segments_;
  std::uint64_t first_ = 0;
  std::size_t queued_bytes_ = 0;
  Instant heard_at_ = Instant::min();
  Instant round_trip_ = std::chrono::milliseconds(100);
};

class ReliableReceiver {
 public:
  /// Calls `deliver(bytes)` for each segment that this one lets through, in order.
  template <class Deliver>
  void take(std::uint64_t number, ByteView bytes, Deliver deliver) {
    if (number < next_ || number - next_ >= segment_window) {
      return;
    }
    early_.try_emplace(number, bytes.begin(), bytes.end());
    for (; !early_.empty() && early_.begin()->first == next_; ++next_) {
      deliver(ByteView(early_.begin()->second));
      early_.erase(early_.begin());
    }
  }
  Acknowledgement acknowledgement() const;
  std::uint64_t next() const { return next_; }

 private:
  std::uint64_t next_ = 0;
  std::map<std::uint64_t, Bytes> early_;
};

}  // namespace reprise::udp
