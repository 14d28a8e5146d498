// Datagrams. Each piece of the input goes raw to a listener and a dialer, and also sealed with the
// right key to a channel, since a fuzzer cannot guess a tag and the chunks lie behind it.

#include <cstdlib>

#include "native/dialer.hpp"
#include "sockets/listener.hpp"

namespace reprise::udp {
namespace {

struct NobodyComes : ConnectionHandler {
  void accept(std::unique_ptr<Connection> /*connection*/) override { std::abort(); }
};

void check_size(ByteView datagram) {
  if (datagram.size() > max_datagram_bytes) {
    std::abort();
  }
}

void take_raw(ByteView datagram, Instant now) {
  static NobodyComes handler;
  static Listener listener(handler, 0);
  static Dialer dialer;
  dialer.take(datagram, now);
  listener.take({}, datagram, now);
  Batch replies;
  listener.flush(now, replies);
  if (replies.bytes.size() > datagram.size() || listener.stats().peers != 0) {
    std::abort();
  }
}

void take_datagrams(ByteReader in) {
  static const KeyPair client = KeyPair::generate();
  static const KeyPair server = KeyPair::generate();
  static const PacketCipher client_cipher = PacketCipher::for_client(client, server.open).value();
  static const PacketCipher server_cipher = PacketCipher::for_server(server, client.open).value();
  PacketCipher sender = client_cipher;
  Channel channel(server_cipher, {wire::max_client_message_bytes, std::size_t{1} << 16});

  for (Instant now{}; in.left() >= 3; now += std::chrono::milliseconds(100)) {
    const std::size_t size = in.integer<std::uint16_t>() % (max_datagram_bytes + 2);
    // Zeros fill it up, so that short inputs reach full fragments.
    const std::size_t given = in.integer<std::uint8_t>();
    Bytes piece(size);
    std::ranges::copy(in.bytes(std::min({given, size, in.left()})), piece.begin());
    take_raw(piece, now);

    Bytes packet(PacketCipher::header_bytes);
    ByteWriter(packet).bytes(piece);
    sender.seal(packet);
    channel.take(packet, now);
    // An echo gives the acknowledgements something to act on.
    for (ByteView message = channel.receive(); !message.empty(); message = channel.receive()) {
      if (message.size() > wire::max_client_message_bytes ||
          wire::message_size(message) != message.size()) {
        std::abort();
      }
      channel.send(message, Connection::Delivery::reliable);
      channel.send(message, Connection::Delivery::latest);
    }
    channel.flush(now, check_size);
  }
}

}  // namespace
}  // namespace reprise::udp

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  reprise::udp::take_datagrams(reprise::ByteReader(std::as_bytes(std::span(data, size))));
  return 0;
}
