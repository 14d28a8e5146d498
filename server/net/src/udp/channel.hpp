#pragma once

// What a data packet holds: chunks, each a varint `size << 3 | kind` and then `size` bytes.
//
//   0 message          a mask of the non-zero bytes among its first 32, those bytes, the rest
//   1 fragment         varints: message number, message size, index; then the bytes
//   2 segment          varint number; then bytes of the reliable stream
//   3 acknowledgement  varints: the next segment awaited, a mask of those past it that have come
//   4 close            varint: how many segments there are in all
//
// Other kinds are skipped.

#include <cstdint>
#include <optional>

#include "transport/message_buffer.hpp"
#include "udp/packet.hpp"
#include "udp/reassembly.hpp"
#include "udp/reliable.hpp"

namespace reprise::udp {

/// One end of a connection once its keys are agreed: messages on one side, datagrams on the other.
class Channel {
 public:
  struct Limits {
    std::size_t message_bytes = 0;  ///< of one that is received
    std::size_t send_queue_bytes = 0;
  };

  Channel(const PacketCipher& cipher, Limits limits);

  /// One message, or several end to end.
  void send(ByteView message, Connection::Delivery delivery);
  /// Tells the other side, behind all that was sent reliably.
  void close();
  /// Makes the datagrams that are due.
  void flush(Instant now, const Emit& emit);
  /// A datagram that closes the connection at once, for another process to send if this one dies.
  /// None while the last that it gave is still good.
  std::optional<Bytes> renew_spare_close();
  /// When `flush` next has something to do: never, if this is `Instant::max()`.
  Instant next_deadline() const;
  /// Closed, with nothing more to send.
  bool finished() const;

  Verdict take(ByteView datagram, Instant now);
  /// The next message, valid until the next `take`; empty if there is none.
  ByteView receive() { return inbox_.next(); }
  /// All the messages that `receive` would give, in exchange for an empty buffer.
  void receive_all(MessageBuffer& messages) { std::swap(inbox_, messages); }
  Connection::Status status() const;
  const MessageBuffer& inbox() const { return inbox_; }

 private:
  enum class Chunk : std::uint8_t { message, fragment, segment, acknowledgement, close };

  void write_latest(const Emit& emit);
  void write_chunk(Chunk kind, std::initializer_list<std::uint64_t> numbers, ByteView bytes,
                   const Emit& emit);
  void finish_packet(const Emit& emit);
  void read_chunk(Chunk kind, ByteReader in, Instant now);
  void read_stream(ByteView bytes);
  void deliver(ByteView start, ByteView rest = {});
  bool has_room() const;
  bool closed_by_peer() const { return peer_segments_ && receiver_.next() >= *peer_segments_; }

  PacketCipher cipher_;
  Limits limits_;
  Connection::Status fault_ = Connection::Status::open;

  ReliableSender sender_;
  MessageBuffer latest_{wire::max_server_message_bytes};
  bool latest_came_first_ = false;
  std::uint64_t split_messages_ = 0;
  bool owes_acknowledgement_ = false;
  bool closing_ = false;
  bool owes_close_ = false;

  ReliableReceiver receiver_;
  Reassembly reassembly_;
  MessageBuffer stream_;
  MessageBuffer inbox_;
  std::optional<std::uint64_t> peer_segments_;
};

}  // namespace reprise::udp
