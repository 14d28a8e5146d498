#include "snapshot/event_batch.hpp"

#include <limits>

namespace reprise {

void encode_event(const StateLayout& layout, std::size_t type, const std::byte* packed,
                  Bytes& out) {
  thread_local RowEncoder encoder;
  thread_local Bytes fields;
  // An event with no fields has no row, and null would mean that there is no event.
  constexpr std::byte nothing{};
  fields.clear();
  const RowAction action =
      encoder.encode(layout.events[type], nullptr, packed != nullptr ? packed : &nothing, fields);
  ByteWriter writer(out);
  writer.varint((type * 2) + (action == RowAction::change_coarsely ? 1 : 0));
  writer.bytes(fields);
}

void EventBatchWriter::start(Tick from) {
  from_ = from;
  last_ = from;
  events_.clear();
}

void EventBatchWriter::add(Tick tick, ByteView event) {
  ByteWriter writer(events_);
  writer.varint(tick - last_);
  writer.bytes(event);
  last_ = tick;
}

void EventBatchWriter::finish(Tick end, Bytes& batch) const {
  ByteWriter writer(batch);
  writer.varint(end);
  writer.varint(end - from_);
  writer.bytes(events_);
}

EventBatchReader::EventBatchReader(const StateLayout& layout, ByteView batch)
    : layout_(layout),
      in_(batch),
      end_(static_cast<Tick>(in_.varint(std::numeric_limits<Tick>::max()))),
      from_(end_ - static_cast<Tick>(in_.varint(end_))),
      last_(from_) {}

std::optional<EventBatchReader::Event> EventBatchReader::next() {
  if (in_.done()) {
    return std::nullopt;
  }
  const std::uint64_t later = in_.varint();
  const std::uint64_t head = in_.varint();
  if (later >= end_ - last_) {
    malformed("an event lies outside its batch's ticks");
  }
  if (head / 2 >= layout_.events.size() ||
      layout_.description.events[static_cast<std::size_t>(head / 2)].audience == Audience::nobody) {
    malformed("an event is of a type that clients are not sent");
  }
  last_ += static_cast<Tick>(later);
  const auto type = static_cast<std::size_t>(head / 2);
  const TableLayout& fields = layout_.events[type];
  Event event{last_, type, Bytes(fields.row_size)};
  apply_row_delta(fields, head % 2 != 0, in_, event.packed.data());
  return event;
}

}  // namespace reprise
