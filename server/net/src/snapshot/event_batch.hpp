#pragma once

// A run of ticks' events, in both directions. docs/protocol.md gives the bytes.

#include "reprise/state/handles.hpp"
#include "snapshot/row_delta.hpp"

namespace reprise {

/// Appends an event's type and those of its fields that clients are sent.
void encode_event(const StateLayout& layout, std::size_t type, const std::byte* packed, Bytes& out);

class EventBatchWriter {
 public:
  /// Starts again, for a client that has all it must have from before this tick.
  void start(Tick from);
  /// Takes what `encode_event` made. Ticks must not fall.
  void add(Tick tick, ByteView event);
  std::size_t size() const { return events_.size(); }
  Tick last_tick() const { return last_; }
  /// Writes a batch that covers the ticks before `end`.
  void finish(Tick end, Bytes& batch) const;

 private:
  Tick from_ = 0;
  Tick last_ = 0;
  Bytes events_;
};

/// Throws DecodeError.
class EventBatchReader {
 public:
  struct Event {
    Tick tick = 0;
    std::size_t type = 0;
    Bytes packed;
  };

  EventBatchReader(const StateLayout& layout, ByteView batch);

  Tick from() const { return from_; }
  Tick end() const { return end_; }
  std::optional<Event> next();

 private:
  const StateLayout& layout_;
  ByteReader in_;
  Tick end_;
  Tick from_;
  Tick last_;
};

}  // namespace reprise
