// Datagrams. Each piece of the input goes raw to a listener and a dialer, and also sealed with the
// right key to a channel, since a fuzzer cannot guess a tag and the chunks lie behind it.
// Nor can it guess a cookie, so the input also steers a true handshake, and spoils its datagrams.

#include <cstdlib>

#include "changes.hpp"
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

struct Reception : ConnectionHandler {
  void accept(std::unique_ptr<Connection> connection) override {
    guests.push_back(std::move(connection));
  }

  std::vector<std::unique_ptr<Connection>> guests;
};

/// Bits are flipped and not set, so that an input does the same whatever keys were drawn.
Bytes spoiled(Bytes datagram, test::Choices& in) {
  if (const unsigned how = in.below(4); how == 1) {
    std::byte& place = datagram[in.any<std::uint8_t>() % datagram.size()];
    place ^= in.any<std::byte>();
  } else if (how == 2) {
    datagram.resize(in.any<std::uint8_t>());
  } else if (how == 3 && datagram.size() >= sizeof(Accept)) {
    // A key of zeros would make the shared secret public.
    std::fill_n(datagram.begin() + (datagram.size() == sizeof(Accept) ? 1 : 2), sizeof(Key),
                std::byte{});
  }
  return datagram;
}

void shake_hands(test::Choices in) {
  static const KeyPair lasting = KeyPair::derive("the server");
  static const std::array<std::optional<Key>, 3> known_keys{
      lasting.open, KeyPair::derive("another server").open, std::nullopt};
  const std::optional<Key>& known = known_keys[in.below(known_keys.size())];
  const bool required = in.below(2) == 0;
  const bool may_connect = known ? *known == lasting.open : !required;
  Reception reception;
  Listener listener(reception, std::size_t{1} << 16, {}, {}, {lasting, required});
  Dialer dialer(known);
  wire::Encoder encoder;
  const ByteView ping = encoder.encode(wire::Ping{1});
  dialer.send(ping, Connection::Delivery::reliable);

  std::vector<Bytes> heard;
  Instant now{};
  // One who is on the path may put any earlier datagram in a new one's place.
  const auto carry = [&](ByteView datagram) {
    heard.emplace_back(datagram.begin(), datagram.end());
    const std::size_t age = in.below(4) == 1 ? in.any<std::uint8_t>() % heard.size() : 0;
    return spoiled(heard[heard.size() - 1 - age], in);
  };
  const bool is_left_alone = in.done();
  for (int round = 0; round < 8; ++round) {
    now += std::chrono::milliseconds(250) * (in.below(8) == 1 ? in.below(64) : 1);
    dialer.flush(now, [&](ByteView datagram) {
      const PeerAddress from{.port = in.below(8) == 1 ? 1U : 0U};
      listener.take(from, carry(datagram), now);
    });
    for (const std::unique_ptr<Connection>& guest : reception.guests) {
      if (const ByteView message = guest->receive(); !message.empty()) {
        test::require(std::ranges::equal(message, ping));
        guest->send(message, Connection::Delivery::reliable);
      }
    }
    Batch replies;
    listener.flush(now, replies);
    for (const Batch::Entry& reply : replies.entries) {
      dialer.take(carry(replies.datagram(reply)), now);
    }
    const ByteView echo = dialer.receive();
    test::require(echo.empty() || std::ranges::equal(echo, ping));
  }
  test::require(may_connect || (!dialer.connected() && reception.guests.empty()));
  test::require(!is_left_alone || dialer.connected() == may_connect);
}

}  // namespace
}  // namespace reprise::udp

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const reprise::ByteView given = std::as_bytes(std::span(data, size));
  reprise::udp::take_datagrams(reprise::ByteReader(given));
  reprise::udp::shake_hands(reprise::test::Choices(given));
  return 0;
}
