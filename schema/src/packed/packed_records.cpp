#include "packed/packed_records.hpp"

#include "state/command_text.hpp"

namespace reprise {
namespace {

using Verb = InputEvent::Verb;

/// An event's first byte has its verb in the low half, and in the high half how far its seat is
/// past that of the tick's previous event. This value there says that a varint seat follows.
constexpr unsigned seat_follows = 15;

constexpr bool takes_control(Verb verb) { return verb <= Verb::axis || verb == Verb::repeat_axis; }
constexpr bool takes_value(Verb verb) {
  return verb == Verb::axis || verb == Verb::set || verb == Verb::rewind ||
         verb == Verb::repeat_axis || verb == Verb::repeat_set;
}
constexpr bool takes_turn(Verb verb) { return verb == Verb::look || verb == Verb::aim; }

bool is_recordable(const SeatChange& change) {
  const std::size_t most =
      change.verb >= SeatChange::Verb::send ? max_typed_command_bytes : max_command_bytes;
  return change.verb <= SeatChange::Verb::user && change.text.size() <= most &&
         (change.seat < max_seats || (change.seat == no_seat && change.is_command()));
}

}  // namespace

void check_recordable(const TickRecord& record) {
  bool sound = record.events.size() <= max_tick_events && record.changes.size() <= max_tick_changes;
  for (const SeatChange& change : record.changes) {
    sound = sound && is_recordable(change);
  }
  for (const SeatEvent& entry : record.events) {
    sound = sound && entry.seat < max_seats && is_valid(entry.event);
  }
  if (!sound) {
    fail("a tick record has too many entries, or one that is out of range");
  }
}

void RecordPacker::add(const TickRecord& record) {
  ByteWriter out(main_);
  out.varint((record.events.size() * 2) + (record.changes.empty() ? 0 : 1));
  if (!record.changes.empty()) {
    out.varint(record.changes.size());
  }
  for (const SeatChange& change : record.changes) {
    out.integer(static_cast<std::uint8_t>(change.verb));
    out.varint(change.seat);
    out.text(change.text);
  }
  SeatId previous_seat = 0;
  for (const SeatEvent& entry : record.events) {
    add(entry, previous_seat);
    previous_seat = entry.seat;
  }
}

void RecordPacker::add(const SeatEvent& entry, SeatId previous_seat) {
  const InputEvent& event = entry.event;
  ByteWriter out(main_);
  const unsigned step = std::min(static_cast<unsigned>(entry.seat - previous_seat), seat_follows);
  out.integer(static_cast<std::uint8_t>((step << 4U) | static_cast<unsigned>(event.verb)));
  if (step == seat_follows) {
    out.varint(entry.seat);
  }
  if (takes_control(event.verb)) {
    out.integer(static_cast<std::uint8_t>(event.target));
  } else if (event.names_action()) {
    out.integer(event.target);
  }
  if (takes_value(event.verb)) {
    ByteWriter(x_).signed_varint(event.x);
  } else if (takes_turn(event.verb)) {
    history_.write(entry.seat, event, x_, y_);
  }
}

RecordPacker::Run RecordPacker::take() {
  joined_.clear();
  ByteWriter out(joined_);
  out.varint(main_.size());
  out.varint(x_.size());
  const std::array breaks{joined_.size() + main_.size(), joined_.size() + main_.size() + x_.size()};
  for (Bytes* column : {&main_, &x_, &y_}) {
    out.bytes(*column);
    column->clear();
  }
  history_.clear();
  return {joined_, breaks};
}

void RecordUnpacker::open(ByteView run) {
  main_ = x_ = y_ = {};
  history_.clear();
  ByteReader all(run);
  const std::uint64_t main_size = all.varint();
  const std::uint64_t x_size = all.varint();
  main_ = ByteReader(all.bytes(main_size));
  x_ = ByteReader(all.bytes(x_size));
  y_ = all;
}

void RecordUnpacker::next(TickRecord& record) {
  const std::uint64_t counts = main_.varint((std::min(max_tick_events, main_.left()) * 2) + 1);
  record.changes.clear();
  if (counts % 2 != 0) {
    read_changes(record.changes);
  }
  record.events.resize(counts / 2);
  SeatId previous_seat = 0;
  for (SeatEvent& entry : record.events) {
    read_event(entry, previous_seat);
    previous_seat = entry.seat;
  }
}

void RecordUnpacker::read_changes(std::vector<SeatChange>& changes) {
  changes.resize(main_.varint(std::min(max_tick_changes, main_.left())));
  for (SeatChange& change : changes) {
    change.verb = static_cast<SeatChange::Verb>(main_.integer<std::uint8_t>());
    change.seat = static_cast<SeatId>(main_.varint(no_seat));
    change.text = text_of(main_.bytes(main_.varint(max_typed_command_bytes)));
    if (!is_recordable(change)) {
      malformed("a join, leave or command is out of range");
    }
  }
}

void RecordUnpacker::read_event(SeatEvent& entry, SeatId previous_seat) {
  const unsigned head = main_.integer<std::uint8_t>();
  const std::uint64_t seat =
      head >> 4U == seat_follows ? main_.varint() : previous_seat + (head >> 4U);
  if (seat >= max_seats) {
    malformed("an input event's seat is out of range");
  }
  entry = {static_cast<SeatId>(seat), {static_cast<Verb>(head & 0xFU)}};
  InputEvent& event = entry.event;
  // Most events turn, and any two angles are valid.
  if (takes_turn(event.verb)) {
    history_.read(entry.seat, event, x_, y_);
    return;
  }
  if (takes_control(event.verb)) {
    event.target = main_.integer<std::uint8_t>();
  } else if (event.names_action()) {
    event.target = main_.integer<std::uint32_t>();
  }
  if (takes_value(event.verb)) {
    event.x = static_cast<std::int32_t>(unzigzag(x_.varint(UINT32_MAX)));
  }
  if (!is_valid(event)) {
    malformed("an input event is out of range");
  }
}

void RecordUnpacker::close() const {
  if (!main_.done() || !x_.done() || !y_.done()) {
    malformed("bytes follow the last record");
  }
}

}  // namespace reprise
