#include "wire/snapshots.hpp"

#include <algorithm>

#include "wire/brief.hpp"

namespace reprise::wire {
namespace {

// In a brief message's first byte.
constexpr unsigned has_events = 4;
constexpr unsigned has_one_seat = 8;
constexpr unsigned age_shift = 4;
constexpr Tick age_follows = 15;

Tick age_of(const Snapshot& snapshot) {
  return snapshot.baseline ? snapshot.tick - *snapshot.baseline : 0;
}

void write_progress(const Snapshot& snapshot, ByteWriter& out) {
  for (const SeatProgress& seat : snapshot.seats) {
    out.varint(seat.applied);
    out.varint(seat.lead ? 1 + zigzag(*seat.lead) : 0);
  }
}

void set_age(Snapshot& snapshot, std::uint64_t age) {
  snapshot.baseline.reset();
  if (age != 0) {
    snapshot.baseline = snapshot.tick - static_cast<Tick>(age);
  }
}

void read_progress(ByteReader& in, std::uint64_t seats, Snapshot& snapshot) {
  snapshot.seats.resize(static_cast<std::size_t>(seats));
  for (SeatProgress& seat : snapshot.seats) {
    seat.applied = static_cast<std::uint32_t>(in.varint(UINT32_MAX));
    seat.lead.reset();
    if (const std::uint64_t lead = in.varint(UINT32_MAX); lead != 0) {
      seat.lead = static_cast<std::int32_t>(unzigzag(lead - 1));
    }
  }
}

void read_bytes(ByteReader& in, std::uint64_t size, Bytes& out) {
  const ByteView bytes = in.bytes(size);
  out.assign(bytes.begin(), bytes.end());
}

}  // namespace

void pack_snapshot(const Snapshot& snapshot, Bytes& out) {
  out.clear();
  ByteWriter packed(out);
  packed.varint(snapshot.tick);
  packed.varint(age_of(snapshot));
  packed.varint(snapshot.seats.size());
  write_progress(snapshot, packed);
  packed.bytes(snapshot.state);
}

void unpack_snapshot(ByteView bytes, Snapshot& snapshot) {
  ByteReader in(bytes);
  snapshot.tick = static_cast<Tick>(in.varint(UINT32_MAX));
  set_age(snapshot, in.varint(UINT32_MAX));
  read_progress(in, in.varint(max_seats_per_connection), snapshot);
  read_bytes(in, in.left(), snapshot.state);
}

void pack_brief(const Snapshot& snapshot, Bytes& out) {
  const Tick age = age_of(snapshot);
  const unsigned flags = (snapshot.events.empty() ? 0 : has_events) |
                         (snapshot.seats.size() == 1 ? has_one_seat : 0) |
                         (std::min(age, age_follows) << age_shift);
  ByteWriter packed = begin_brief(snapshot.records ? Brief::records : Brief::snapshot, flags, out);
  packed.varint(snapshot.tick);
  if (age >= age_follows) {
    packed.varint(age);
  }
  if (snapshot.seats.size() != 1) {
    packed.varint(snapshot.seats.size());
  }
  write_progress(snapshot, packed);
  if (!snapshot.events.empty()) {
    packed.sized(snapshot.events);
  }
  packed.bytes(snapshot.state);
  end_brief(out);
}

void unpack_brief(ByteView message, Snapshot& snapshot) {
  ByteReader in(message.subspan(prefix_bytes));
  const unsigned head = in.integer<std::uint8_t>();
  snapshot.brief = true;
  snapshot.records = brief_kind(message, message.size()) == Brief::records;
  snapshot.tick = static_cast<Tick>(in.varint(UINT32_MAX));
  set_age(snapshot, head >> age_shift == age_follows ? in.varint(UINT32_MAX) : head >> age_shift);
  read_progress(in, (head & has_one_seat) != 0 ? 1 : in.varint(max_seats_per_connection), snapshot);
  read_bytes(in, (head & has_events) != 0 ? in.varint() : 0, snapshot.events);
  read_bytes(in, in.left(), snapshot.state);
}

}  // namespace reprise::wire
