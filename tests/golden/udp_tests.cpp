// The datagrams in udp/ were made from docs/udp.md with libsodium alone, and not by this code.
// The client's secret key is all ones, and the server's all twos.
// So was second/keyed-accept.bin, by a server whose lasting secret is all threes.

#include "golden_file.hpp"
#include "native/dialer.hpp"
#include "sockets/listener.hpp"
#include "support/catch.hpp"

namespace reprise::test {
namespace {

using Datagrams = std::vector<Bytes>;

Bytes part_of(const Bytes& bytes, std::size_t offset, std::size_t size) {
  const ByteView part = ByteView(bytes).subspan(offset, size);
  return {part.begin(), part.end()};
}

Bytes joined(std::initializer_list<Bytes> parts) {
  Bytes all;
  for (const Bytes& part : parts) {
    ByteWriter(all).bytes(part);
  }
  return all;
}

udp::Key key_in(const Bytes& datagram, std::size_t offset) {
  udp::Key key{};
  std::ranges::copy(part_of(datagram, offset, key.size()), key.begin());
  return key;
}

udp::KeyPair golden_keys(const std::string& packet, std::size_t offset, std::byte secret) {
  udp::KeyPair keys{.open = key_in(golden_bytes(packet), offset)};
  keys.secret.fill(secret);
  return keys;
}

template <class End>
Datagrams flushed(End& end) {
  Datagrams all;
  end.flush({}, [&](ByteView datagram) { all.emplace_back(datagram.begin(), datagram.end()); });
  return all;
}

Datagrams messages_from(udp::Channel& channel, const Datagrams& datagrams) {
  for (const Bytes& datagram : datagrams) {
    CHECK(channel.take(datagram, {}) == udp::Verdict::accepted);
  }
  Datagrams all;
  for (ByteView message = channel.receive(); !message.empty(); message = channel.receive()) {
    all.emplace_back(message.begin(), message.end());
  }
  return all;
}

struct GoldenEnds {
  udp::KeyPair client_keys = golden_keys("udp/request", 2, std::byte{1});
  udp::KeyPair server_keys = golden_keys("udp/accept", 1, std::byte{2});
  udp::PacketCipher client_cipher =
      udp::PacketCipher::for_client(client_keys, server_keys.open).value();
  udp::PacketCipher server_cipher =
      udp::PacketCipher::for_server(server_keys, client_keys.open).value();
  udp::Channel client{client_cipher, {16384, 65536}};
  udp::Channel server{server_cipher, {16384, 65536}};
};

struct GoldenListener : ConnectionHandler {
  void accept(std::unique_ptr<Connection> /*connection*/) override {}

  Bytes answer(const Bytes& datagram) {
    udp::Batch batch;
    listener.take({}, datagram, {});
    listener.flush({}, batch);
    return batch.bytes;
  }

  udp::Listener listener{*this, 65536};
};

TEST_CASE("a listener still shakes hands with a released client") {
  GoldenListener server;
  const Bytes request = golden_bytes("udp/request");
  const Bytes challenge = server.answer(request);
  REQUIRE(challenge.size() == 29);
  CHECK(part_of(challenge, 0, 9) == joined({{std::byte{2}}, part_of(request, 2, 8)}));

  const Bytes accept = server.answer(joined({part_of(request, 0, 34), part_of(challenge, 9, 20)}));
  REQUIRE(accept.size() == 49);
  CHECK(accept[0] == std::byte{3});
  udp::Tag proof{};
  std::ranges::copy(part_of(accept, 33, 16), proof.begin());
  const auto cipher = udp::PacketCipher::for_client(GoldenEnds().client_keys, key_in(accept, 1));
  CHECK(cipher.value().is_proof(proof));
}

TEST_CASE("a dialer still shakes hands with a released server") {
  const GoldenEnds ends;
  const udp::Tag golden_proof = ends.server_cipher.proof();
  CHECK(Bytes(golden_proof.begin(), golden_proof.end()) ==
        part_of(golden_bytes("udp/accept"), 33, 16));

  udp::Dialer dialer;
  const Bytes request = flushed(dialer).at(0);
  const Bytes key = part_of(request, 2, 32);
  CHECK(request == joined({part_of(golden_bytes("udp/request"), 0, 2), key, Bytes(20)}));

  const Bytes cookie(20, std::byte{9});
  dialer.take(joined({{std::byte{2}}, part_of(key, 0, 8), cookie}), {});
  CHECK(flushed(dialer).at(0) == joined({part_of(request, 0, 34), cookie}));

  const udp::Tag proof =
      udp::PacketCipher::for_server(ends.server_keys, key_in(key, 0)).value().proof();
  dialer.take(joined({part_of(golden_bytes("udp/accept"), 0, 33), {proof.begin(), proof.end()}}),
              {});
  CHECK(dialer.connected());
}

TEST_CASE("a server's key is still proved as released") {
  const GoldenEnds ends;
  const udp::Key lasting = key_in(golden_bytes("second/server-key"), 0);
  const auto cipher = udp::PacketCipher::joined(
      ends.client_cipher, udp::PacketCipher::for_client(ends.client_keys, lasting));
  udp::Tag proof{};
  std::ranges::copy(part_of(golden_bytes("second/keyed-accept"), 33, 16), proof.begin());
  CHECK(cipher.value().is_proof(proof));
  CHECK_FALSE(ends.client_cipher.is_proof(proof));
}

TEST_CASE("a listener and a dialer still tell a peer of another version so") {
  Bytes request = golden_bytes("udp/request");
  request[1] = std::byte{200};
  CHECK(GoldenListener().answer(request) ==
        joined({{std::byte{4}, std::byte{1}}, part_of(request, 2, 16)}));

  udp::Dialer dialer;
  dialer.take(joined({{std::byte{4}, std::byte{200}}, part_of(flushed(dialer).at(0), 2, 16)}), {});
  CHECK(dialer.foreign_version() == 200);
}

TEST_CASE("data packets with every kind of chunk are still written and read as released") {
  GoldenEnds ends;
  const Bytes hello = golden_bytes("wire/client-hello");
  const Bytes actions = golden_bytes("wire/client-actions");
  Bytes large;
  ByteWriter(large).integer(std::uint32_t{1200});
  ByteWriter(large).bytes(Bytes(1200, std::byte{'x'}));
  const Datagrams up{golden_bytes("udp/client-1-segment-and-message"),
                     golden_bytes("udp/client-2-fragment"), golden_bytes("udp/client-3-fragment")};
  ends.client.send(hello, Connection::Delivery::reliable);
  ends.client.send(actions, Connection::Delivery::latest);
  ends.client.send(large, Connection::Delivery::latest);
  CHECK(flushed(ends.client) == up);
  CHECK(messages_from(ends.server, up) == Datagrams{hello, actions, large});

  const Bytes goodbye = golden_bytes("wire/server-goodbye");
  const Datagrams down{golden_bytes("udp/server-1-acknowledgement-and-close")};
  ends.server.send(goodbye, Connection::Delivery::reliable);
  ends.server.close();
  CHECK(flushed(ends.server) == down);
  CHECK(messages_from(ends.client, down) == Datagrams{goodbye});
  CHECK(ends.client.status() == Connection::Status::closed);
}

TEST_CASE("a packet's chunk of a newer kind is skipped") {
  GoldenEnds ends;
  CHECK(messages_from(ends.server, {golden_bytes("udp/newer-chunk")}) ==
        Datagrams{golden_bytes("wire/client-ping")});
}

}  // namespace
}  // namespace reprise::test
