#include "packed/sent_records.hpp"

#include <algorithm>
#include <bit>

namespace reprise {
namespace {

constexpr SeatId seats_in_a_mask = 64;
constexpr InputEvent::Verb look = InputEvent::Verb::look;

}  // namespace

void write_sent_hash(std::uint64_t hash, Bytes& out) {
  ByteWriter(out).integer(static_cast<std::uint16_t>(hash));
  ByteWriter(out).integer(static_cast<std::uint8_t>(hash >> 16U));
}

std::uint32_t read_sent_hash(ByteReader& in) {
  const std::uint32_t low = in.integer<std::uint16_t>();
  return low | (std::uint32_t{in.integer<std::uint8_t>()} << 16U);
}

void SentRecordPacker::pack(std::span<const TickRecord> records, Bytes& out) {
  masks_.clear();
  turns_.clear();
  history_.clear();
  std::uint64_t all_seats = 0;
  bool has_others = false;
  for (const TickRecord& record : records) {
    std::uint64_t& mask = masks_.emplace_back();
    rest_.changes = record.changes;
    rest_.events.clear();
    // Only then can a turn be put back just where it was: behind its seat's other events.
    const bool is_by_seat = std::ranges::is_sorted(record.events, {}, &SeatEvent::seat);
    for (std::size_t at = 0; at < record.events.size(); ++at) {
      const auto& [seat, event] = record.events[at];
      const bool is_last = at + 1 == record.events.size() || record.events[at + 1].seat != seat;
      if (!is_by_seat || !is_last || event.verb != look || seat >= seats_in_a_mask) {
        rest_.events.push_back(record.events[at]);
        continue;
      }
      mask |= std::uint64_t{1} << seat;
      history_.write(seat, event, turns_, turns_);
    }
    others_.add(rest_);
    has_others |= !rest_.changes.empty() || !rest_.events.empty();
    all_seats |= mask;
  }

  ByteWriter writer(out);
  const std::size_t mask_bytes = (static_cast<std::size_t>(std::bit_width(all_seats)) + 7) / 8;
  const ByteView run = others_.take().bytes;
  const ByteView others = has_others ? run : ByteView();
  writer.varint((others.size() << 4U) | mask_bytes);
  writer.bytes(others);
  for (const std::uint64_t mask : masks_) {
    writer.bytes(std::as_bytes(std::span(&mask, 1)).first(mask_bytes));
  }
  writer.bytes(turns_);
}

SentRecordUnpacker::SentRecordUnpacker(ByteView bytes, std::size_t ticks) : turns_(bytes) {
  const std::uint64_t head = turns_.varint();
  mask_bytes_ = head % 16;
  if (mask_bytes_ > seats_in_a_mask / 8) {
    malformed("a mask of seats is too long");
  }
  if (head >> 4U != 0) {
    others_.emplace().open(turns_.bytes(head >> 4U));
  }
  masks_ = ByteReader(turns_.bytes(ticks * mask_bytes_));
}

void SentRecordUnpacker::next(TickRecord& record) {
  record.clear();
  if (others_) {
    others_->next(record);
  }
  std::uint64_t mask = 0;
  std::ranges::copy(masks_.bytes(mask_bytes_), std::as_writable_bytes(std::span(&mask, 1)).begin());
  for (std::size_t at = 0; mask != 0; mask &= mask - 1) {
    const auto seat = static_cast<SeatId>(std::countr_zero(mask));
    while (at < record.events.size() && record.events[at].seat <= seat) {
      ++at;
    }
    SeatEvent turn{seat, {look}};
    history_.read(seat, turn.event, turns_, turns_);
    record.events.insert(record.events.begin() + static_cast<std::ptrdiff_t>(at), turn);
  }
}

void SentRecordUnpacker::close() const {
  if (others_) {
    others_->close();
  }
  if (!turns_.done()) {
    malformed("a batch has more records than ticks");
  }
}

}  // namespace reprise
