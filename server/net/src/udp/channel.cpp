#include "udp/channel.hpp"

#include <utility>

namespace reprise::udp {
namespace {

constexpr unsigned chunk_kind_bits = 3;
/// Beside one message of the greatest size, how much may wait for `receive`.
constexpr std::size_t inbox_slack_bytes = std::size_t{48} << 10;
/// A FlatBuffer starts with offsets and lengths, which are mostly zero bytes.
constexpr std::size_t squeezed_bytes = 32;

std::size_t varint_bytes(std::uint64_t value) { return (std::bit_width(value | 1U) + 6U) / 7U; }

/// Needed only within a call, so all the channels of a thread share it, and it stays in the cache.
struct ChannelScratch {
  Bytes opened;
  Bytes squeezed;
  Bytes packet;
};

ChannelScratch& channel_scratch() { return detail::per_thread<ChannelScratch>(); }

/// Leaves the zeros out of a message's first bytes.
void squeeze(ByteView body, Bytes& out) {
  ByteView start = body.first(std::min(body.size(), squeezed_bytes));
  if (static_cast<std::size_t>(std::ranges::count(start, std::byte{0})) < start.size() / 7) {
    start = {};  // The mask would take more than it saves.
  }
  std::uint64_t mask = std::uint64_t{1} << start.size();  // its top bit gives the length
  for (std::size_t at = 0; at < start.size(); ++at) {
    mask |= std::uint64_t{start[at] != std::byte{0}} << at;
  }
  out.clear();
  ByteWriter(out).varint(mask);
  std::ranges::remove_copy(start, std::back_inserter(out), std::byte{0});
  ByteWriter(out).bytes(body.subspan(start.size()));
}

/// Gives a message's first bytes, in `zeros`, and leaves the reader at the rest.
ByteView unsqueeze(ByteReader& in, std::array<std::byte, squeezed_bytes>& zeros) {
  std::uint64_t mask = in.varint((std::uint64_t{2} << squeezed_bytes) - 1);
  const auto size = static_cast<std::size_t>(std::bit_width(mask >> 1U));
  for (mask &= (std::uint64_t{1} << size) - 1; mask != 0; mask &= mask - 1) {
    zeros[static_cast<std::size_t>(std::countr_zero(mask))] = in.bytes(1)[0];
  }
  return {zeros.data(), size};
}

}  // namespace

Channel::Channel(const PacketCipher& cipher, Limits limits)
    : cipher_(cipher),
      limits_(limits),
      reassembly_(limits.message_bytes - wire::prefix_bytes),
      stream_(limits.message_bytes),
      inbox_(limits.message_bytes) {}

void Channel::send(ByteView message, Connection::Delivery delivery) {
  if (closing_) {
    return;
  }
  const bool reliable = delivery == Connection::Delivery::reliable;
  if (sender_.queued_bytes() + latest_.size() > limits_.send_queue_bytes) {
    fault_ = Connection::Status::backlogged;
  } else if (!reliable && message.size() <= max_fragments * piece_bytes) {
    latest_came_first_ = latest_.size() == 0 ? !sender_.has_unsent() : latest_came_first_;
    latest_.append(message);
  } else if (reliable || sender_.idle()) {
    // More fragments than that would never all come, so one such message at a time goes this way.
    sender_.append(message);
  }
}

void Channel::close() { owes_close_ = owes_close_ || !std::exchange(closing_, true); }

void Channel::flush(Instant now, const Emit& emit) {
  channel_scratch().packet.clear();  // of another channel's, if its `emit` threw
  if (std::exchange(owes_acknowledgement_, false)) {
    const Acknowledgement acknowledgement = receiver_.acknowledgement();
    write_chunk(Chunk::acknowledgement, {acknowledgement.next, acknowledgement.beyond}, {}, emit);
  }
  // Where nothing is lost, a last snapshot should come before the goodbye, and a first after the
  // welcome.
  if (latest_came_first_) {
    write_latest(emit);
  }
  sender_.send_due(now, [&](std::uint64_t number, ByteView bytes) {
    write_chunk(Chunk::segment, {number}, bytes, emit);
    owes_close_ = closing_;
  });
  write_latest(emit);
  if (std::exchange(owes_close_, false)) {
    write_chunk(Chunk::close, {sender_.segment_count()}, {}, emit);
  }
  finish_packet(emit);
}

std::optional<Bytes> Channel::renew_spare_close() {
  if (cipher_.has_reserve()) {
    return std::nullopt;
  }
  Bytes& packet = channel_scratch().packet;
  packet.clear();
  write_chunk(Chunk::close, {0}, {}, {});  // It waits for no segment.
  cipher_.seal_reserve(packet);
  return std::exchange(packet, {});
}

Instant Channel::next_deadline() const {
  const bool owes = owes_acknowledgement_ || owes_close_ || latest_.size() != 0;
  return owes ? Instant::zero() : sender_.next_deadline();
}

bool Channel::finished() const {
  return closing_ && !owes_close_ && !owes_acknowledgement_ && (sender_.idle() || closed_by_peer());
}

void Channel::write_latest(const Emit& emit) {
  for (ByteView message = latest_.next(); !message.empty(); message = latest_.next()) {
    const ByteView body = message.subspan(wire::prefix_bytes);
    if (body.size() <= piece_bytes) {
      Bytes& squeezed = channel_scratch().squeezed;
      squeeze(body, squeezed);
      write_chunk(Chunk::message, {}, squeezed, emit);
      continue;
    }
    ++split_messages_;
    for (std::size_t offset = 0; offset < body.size(); offset += piece_bytes) {
      write_chunk(Chunk::fragment, {split_messages_, body.size(), offset / piece_bytes},
                  body.subspan(offset, std::min(piece_bytes, body.size() - offset)), emit);
    }
  }
}

void Channel::write_chunk(Chunk kind, std::initializer_list<std::uint64_t> numbers, ByteView bytes,
                          const Emit& emit) {
  std::size_t size = bytes.size();
  for (const std::uint64_t number : numbers) {
    size += varint_bytes(number);
  }
  const std::uint64_t head = (size << chunk_kind_bits) | static_cast<unsigned>(kind);
  Bytes& packet = channel_scratch().packet;
  if (packet.size() + varint_bytes(head) + size + sizeof(Tag) > max_datagram_bytes) {
    finish_packet(emit);
  }
  packet.resize(std::max(packet.size(), PacketCipher::header_bytes));
  ByteWriter out(packet);
  out.varint(head);
  for (const std::uint64_t number : numbers) {
    out.varint(number);
  }
  out.bytes(bytes);
}

void Channel::finish_packet(const Emit& emit) {
  if (Bytes& packet = channel_scratch().packet; !packet.empty()) {
    cipher_.seal(packet);
    emit(packet);
    packet.clear();
  }
}

Verdict Channel::take(ByteView datagram, Instant now) {
  Bytes& chunks = channel_scratch().opened;
  Verdict verdict = cipher_.open(datagram, chunks);
  if (verdict == Verdict::accepted) {
    sender_.hear(now);
  }
  try {
    for (ByteReader in(chunks); verdict == Verdict::accepted && !in.done();) {
      const std::uint64_t head = in.varint();
      read_chunk(static_cast<Chunk>(head % (1U << chunk_kind_bits)),
                 ByteReader(in.bytes(head >> chunk_kind_bits)), now);
    }
  } catch (const DecodeError&) {
    verdict = Verdict::malformed;
  }
  return verdict;
}

void Channel::read_chunk(Chunk kind, ByteReader in, Instant now) {
  switch (kind) {
    case Chunk::message: {
      std::array<std::byte, squeezed_bytes> zeros{};
      const ByteView start = unsqueeze(in, zeros);
      deliver(start, in.bytes(in.left()));
      break;
    }
    case Chunk::fragment:
      deliver(reassembly_.take({in.varint(), in.varint(), in.varint(), in.bytes(in.left())}));
      break;
    case Chunk::segment:
      if (const std::uint64_t number = in.varint(); has_room()) {
        receiver_.take(number, in.bytes(in.left()), [this](ByteView bytes) { read_stream(bytes); });
        owes_acknowledgement_ = true;
      }
      break;
    case Chunk::acknowledgement:
      sender_.acknowledge({in.varint(), in.varint()}, now);
      break;
    case Chunk::close:
      peer_segments_ = in.varint();
      break;
  }
}

void Channel::read_stream(ByteView bytes) {
  stream_.append(bytes);
  for (ByteView message = stream_.next(); !message.empty(); message = stream_.next()) {
    inbox_.append(message);
  }
  if (stream_.oversized()) {
    fault_ = Connection::Status::oversized;
  }
}

void Channel::deliver(ByteView start, ByteView rest) {
  const auto prefix = static_cast<std::uint32_t>(start.size() + rest.size());
  if (prefix != 0 && has_room()) {
    inbox_.append(bytes_of_packet(prefix));
    inbox_.append(start);
    inbox_.append(rest);
  }
}

bool Channel::has_room() const {
  return fault_ != Connection::Status::oversized &&
         inbox_.size() <= limits_.message_bytes + inbox_slack_bytes;
}

Connection::Status Channel::status() const {
  if (inbox_.size() != 0) {
    return Connection::Status::open;
  }
  return closed_by_peer() ? Connection::Status::closed : fault_;
}

}  // namespace reprise::udp
