#include "link/delay_line.hpp"
#include "native/dialer.hpp"
#include "sockets/listener.hpp"
#include "support/catch.hpp"

namespace reprise::test {
namespace {

using namespace std::chrono_literals;
using udp::Verdict;
constexpr auto reliably = Connection::Delivery::reliable;
constexpr auto at_most_once = Connection::Delivery::latest;

/// A size-prefixed message of this length, which tells its number by its contents.
Bytes numbered_message(std::size_t size, std::uint64_t number) {
  Bytes bytes;
  ByteWriter(bytes).integer(static_cast<std::uint32_t>(size - wire::prefix_bytes));
  for (Random random(number); bytes.size() < size;) {
    const bool zero = random.chance(0.3_fx);
    bytes.push_back(zero ? std::byte{0} : static_cast<std::byte>(random.bits()));
  }
  return bytes;
}

template <class End>
std::vector<Bytes> all_received(End& end) {
  std::vector<Bytes> messages;
  for (ByteView message = end.receive(); !message.empty(); message = end.receive()) {
    messages.emplace_back(message.begin(), message.end());
  }
  return messages;
}

udp::PeerAddress test_address(std::uint8_t host, std::uint32_t port) {
  return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF, 192, 0, 2, host}, 0, port};
}

/// A dialer and a listener, joined by a simulated network.
struct UdpPair : ConnectionHandler {
  explicit UdpPair(const LinkConditions& conditions = {}, const udp::ServerKey& key = {},
                   std::size_t threads = 1)
      : listener(*this, std::size_t{256} << 10, {}, {}, key, threads),
        up(conditions, true, 0),
        down(conditions, true, 1) {}

  void accept(std::unique_ptr<Connection> connection) override {
    REQUIRE_FALSE(server);
    server = std::move(connection);
  }

  std::vector<Bytes> from_client() {
    std::vector<Bytes> datagrams;
    client.flush(
        now, [&](ByteView datagram) { datagrams.emplace_back(datagram.begin(), datagram.end()); });
    return datagrams;
  }
  std::vector<Bytes> from_server() {
    udp::Batch batch;
    listener.take_mail(thread, now);
    listener.flush(now, batch, thread);
    std::vector<Bytes> datagrams;
    datagrams.reserve(batch.entries.size());
    for (const udp::Batch::Entry& entry : batch.entries) {
      datagrams.emplace_back(batch.datagram(entry).begin(), batch.datagram(entry).end());
    }
    return datagrams;
  }

  void run(Instant time) {
    const auto to_server = [&](ByteView datagram) { listener.take(address, datagram, now); };
    const auto to_client = [&](ByteView datagram) { client.take(datagram, now); };
    for (const Instant end = now + time; now < end; now += 5ms) {
      for (const Bytes& datagram : from_client()) {
        largest = std::max(largest, datagram.size());
        up.put(datagram, now, to_server);
      }
      up.release(now, to_server);
      for (const Bytes& datagram : from_server()) {
        largest = std::max(largest, datagram.size());
        down.put(datagram, now, to_client);
      }
      down.release(now, to_client);
    }
  }

  void connect() {
    client.send(numbered_message(40, 0), reliably);
    for (int turn = 0; turn < 40 && !server; ++turn) {
      run(100ms);
    }
    REQUIRE(server);
    server->send(numbered_message(40, 0), reliably);
    for (int turn = 0; turn < 40 && client.receive().empty(); ++turn) {
      run(100ms);
    }
    run(2s);
    REQUIRE(all_received(*server) == std::vector<Bytes>{numbered_message(40, 0)});
  }

  Instant now = 1h;
  udp::PeerAddress address = test_address(1, 1000);
  udp::Listener listener;
  udp::Dialer client;
  std::unique_ptr<Connection> server;
  DelayLine up;
  DelayLine down;
  std::size_t largest = 0;
  std::size_t thread = 0;  ///< the one that is awake
};

/// Takes a dialer as far as its request with a cookie.
Bytes answered_challenge(UdpPair& pair, udp::Dialer& dialer, const udp::PeerAddress& from) {
  Bytes request;
  const auto keep = [&](ByteView datagram) { request.assign(datagram.begin(), datagram.end()); };
  dialer.flush(pair.now, keep);
  pair.listener.take(from, request, pair.now);
  dialer.take(pair.from_server().back(), pair.now);
  dialer.flush(pair.now, keep);
  return request;
}

}  // namespace

TEST_CASE("Reliable messages come once and in order through loss and reordering") {
  UdpPair pair({100ms, 60ms, 0.25, GENERATE(1U, 2U, 3U)});
  pair.connect();
  CHECK(pair.server->address() == "192.0.2.1");
  std::vector<Bytes> sent;
  std::vector<Bytes> heard;
  for (std::size_t number = 0; number < 60; ++number) {
    sent.push_back(numbered_message(number % 10 == 0 ? 9000 : 8 + number, number));
    pair.client.send(sent.back(), reliably);
    pair.server->send(sent.back(), reliably);
  }
  for (int second = 0; second < 30; ++second) {
    pair.run(1s);
    std::ranges::move(all_received(*pair.server), std::back_inserter(heard));
  }
  CHECK((heard == sent));
  CHECK((all_received(pair.client) == sent));
  CHECK(pair.largest < 1200);
}

TEST_CASE("A connection that has settled is served by its own thread alone, until it ends") {
  UdpPair pair({}, {}, 2);
  pair.connect();
  pair.server->send(numbered_message(20, 1), reliably);
  pair.server->settle({1}, {});
  pair.client.send(numbered_message(20, 2), reliably);
  pair.run(1s);
  CHECK(all_received(*pair.server).empty());
  CHECK(all_received(pair.client).empty());

  udp::Dialer other;
  pair.listener.take(pair.address, answered_challenge(pair, other, pair.address), pair.now);
  CHECK(pair.listener.stats().count(Verdict::stray) == 1);

  pair.thread = 1;
  pair.run(1s);
  CHECK(all_received(*pair.server) == std::vector<Bytes>{numbered_message(20, 2)});
  CHECK(all_received(pair.client) == std::vector<Bytes>{numbered_message(20, 1)});
  CHECK(pair.listener.stats().peers == 1);

  pair.server.reset();
  pair.run(3s);
  CHECK(pair.listener.stats().peers == 0);
  pair.client = udp::Dialer();
  pair.connect();
}

TEST_CASE("A message of any size is split into datagrams under 1,200 bytes, and comes whole") {
  UdpPair pair;
  pair.connect();
  for (const std::size_t size : {5, 35, 36, 37, 1153, 1154, 1155, 2304, 2305, 40'000, 200'000}) {
    CAPTURE(size);
    pair.server->send(numbered_message(size, size), at_most_once);
    pair.run(100ms);
    CHECK((all_received(pair.client) == std::vector<Bytes>{numbered_message(size, size)}));
  }
  CHECK(pair.largest < 1200);
}

TEST_CASE("A split message comes in any order, and not at all if a piece is lost") {
  UdpPair pair;
  pair.connect();
  const bool lose = GENERATE(false, true);
  pair.server->send(numbered_message(5000, 1), at_most_once);
  const std::vector<Bytes> pieces = pair.from_server();
  for (std::size_t at = pieces.size(); at > (lose ? 1U : 0U); --at) {
    pair.client.take(pieces[at - 1], pair.now);
  }
  pair.run(2s);
  CHECK(all_received(pair.client).size() == (lose ? 0 : 1));
}

TEST_CASE("Reassembly refuses what would pass its cap, or does not add up") {
  udp::Reassembly reassembly(4000);
  const Bytes piece(udp::piece_bytes);
  CHECK_THROWS_WITH(reassembly.take({1, 4001, 0, piece}), contains("too large"));
  CHECK_THROWS_WITH(reassembly.take({1, 4000, 4, piece}), contains("does not fit"));
  CHECK_THROWS_WITH(reassembly.take({1, 4000, 3, piece}), contains("does not fit"));
  CHECK(reassembly.take({1, 2300, 0, piece}).empty());
  CHECK_THROWS_WITH(reassembly.take({1, 4000, 2, piece}), contains("disagree"));
  // Newer messages push out the unfinished one.
  for (std::uint64_t message = 2; message <= 5; ++message) {
    CHECK(reassembly.take({message, 2300, 0, piece}).empty());
  }
  CHECK(reassembly.take({1, 2300, 1, piece}).empty());
  CHECK(reassembly.take({5, 2300, 1, piece}).size() == 2300);
}

TEST_CASE("Changed, cut, repeated and stray datagrams are dropped and counted") {
  UdpPair pair;
  pair.connect();
  const Bytes message = numbered_message(60, 1);
  pair.client.send(message, at_most_once);
  const Bytes datagram = pair.from_client().at(0);
  CHECK(std::ranges::search(datagram, ByteView(message).last(8)).empty());

  const udp::ListenerStats before = pair.listener.stats();
  for (std::size_t at = 0; at < datagram.size(); ++at) {
    pair.listener.take(pair.address, ByteView(datagram).first(at), pair.now);
    for (unsigned bit = 0; bit < 8; ++bit) {
      Bytes changed = datagram;
      changed[at] ^= std::byte{1} << bit;
      pair.listener.take(pair.address, changed, pair.now);
    }
  }
  udp::ListenerStats stats = pair.listener.stats();
  CHECK(stats.count(Verdict::forged) + stats.count(Verdict::malformed) == 9 * datagram.size());
  pair.listener.take(test_address(1, 1001), datagram, pair.now);
  CHECK(pair.client.take(datagram, pair.now) == Verdict::forged);
  CHECK(pair.server->receive().empty());
  CHECK(pair.from_server().empty());

  pair.listener.take(pair.address, datagram, pair.now);
  pair.listener.take(pair.address, datagram, pair.now);
  CHECK(all_received(*pair.server) == std::vector<Bytes>{message});
  stats = pair.listener.stats();
  CHECK(stats.count(Verdict::accepted) == before.count(Verdict::accepted) + 1);
  CHECK(stats.count(Verdict::repeated) == 1);
  CHECK(stats.count(Verdict::stray) == 1);
}

TEST_CASE("Packet numbers outlast their 15 bits, and an old packet never opens again") {
  const udp::KeyPair near = udp::KeyPair::generate();
  const udp::KeyPair far = udp::KeyPair::generate();
  udp::PacketCipher sender = udp::PacketCipher::for_client(near, far.open).value();
  udp::PacketCipher receiver = udp::PacketCipher::for_server(far, near.open).value();
  std::vector<Bytes> opened;
  Bytes chunks;
  for (int number = 0; number < 70'000; ++number) {
    Bytes packet(udp::PacketCipher::header_bytes + 1);
    sender.seal(packet);
    if (number % 1000 == 0) {
      REQUIRE(receiver.open(packet, chunks) == Verdict::accepted);
      opened.push_back(packet);
      REQUIRE(std::ranges::none_of(opened, [&](const Bytes& old) {
        return receiver.open(old, chunks) == Verdict::accepted;
      }));
    }
  }
  CHECK_FALSE(udp::PacketCipher::for_server(far, udp::Key{}));
}

TEST_CASE("A request of another version is told which one the server speaks") {
  UdpPair pair;
  Bytes request = pair.from_client().at(0);
  request[1] = std::byte{udp::keyed_version + 1};
  request.resize(request.size() + GENERATE(0U, 200U));
  pair.listener.take(pair.address, request, pair.now);
  const Bytes answer = pair.from_server().at(0);
  CHECK(answer.size() < sizeof(udp::Request));
  CHECK(pair.listener.stats().peers == 0);

  udp::Dialer bystander;
  CHECK(bystander.take(answer, pair.now) == Verdict::forged);
  CHECK_FALSE(bystander.foreign_version());
  CHECK(pair.client.take(answer, pair.now) == Verdict::accepted);
  CHECK(pair.client.foreign_version() == udp::version);
}

TEST_CASE("The server keeps nothing and says little until a challenge is answered") {
  UdpPair pair;
  const Bytes first = pair.from_client().at(0);
  for (std::uint32_t port = 0; port < 100; ++port) {
    pair.listener.take(test_address(2, port), first, pair.now);
  }
  for (const Bytes& reply : pair.from_server()) {
    REQUIRE(reply.size() < first.size());
  }
  CHECK(pair.listener.stats().peers == 0);

  udp::Dialer dialer;
  const Bytes answer = answered_challenge(pair, dialer, pair.address);
  SECTION("a cookie is good for one address") {
    pair.listener.take(test_address(1, 1001), answer, pair.now);
    CHECK(pair.listener.stats().peers == 0);
  }
  SECTION("a cookie goes stale") {
    pair.listener.take(pair.address, answer, pair.now + 12s);
    CHECK(pair.listener.stats().peers == 0);
  }
  SECTION("a handshake that is never finished is forgotten, and the host never hears of it") {
    pair.listener.take(pair.address, answer, pair.now);
    const Bytes accept = pair.from_server().at(0);
    CHECK(accept.size() < answer.size());
    CHECK(pair.client.take(accept, pair.now) == Verdict::forged);
    CHECK(pair.listener.stats().peers == 1);
    pair.now += udp::Listener::handshake_time;
    CHECK(pair.from_server().empty());
    CHECK(pair.listener.stats().peers == 0);
    CHECK_FALSE(pair.server);
  }
}

TEST_CASE("One host cannot take every handshake") {
  UdpPair pair;
  const bool has_a_subnet = GENERATE(false, true);
  for (std::uint8_t port = 0; port < udp::Listener::max_handshakes_per_host + 5; ++port) {
    udp::Dialer dialer;
    const udp::PeerAddress from = has_a_subnet
                                      ? udp::PeerAddress{{0x20, 1, 0xD, 0xB8, 0, 0, 0, 0, port}}
                                      : test_address(9, port);
    pair.listener.take(from, answered_challenge(pair, dialer, from), pair.now);
  }
  CHECK(pair.listener.stats().count(Verdict::refused) == 5);
  pair.from_server();
  pair.connect();
}

TEST_CASE("A client with a server's key tells nothing to whoever lacks the other half") {
  const udp::ServerKey key{udp::KeyPair::derive("sixteen bytes or more")};
  UdpPair genuine({}, key);
  genuine.client = udp::Dialer(udp::parse_key(udp::key_text(key.keys.open)));
  genuine.connect();

  udp::ServerKey stolen;
  stolen.keys.open = key.keys.open;
  UdpPair impostor({}, stolen);
  udp::Dialer dialer(key.keys.open);
  dialer.send(numbered_message(40, 0), reliably);
  Bytes request = answered_challenge(impostor, dialer, impostor.address);
  request[1] = std::byte{GENERATE(udp::version, udp::keyed_version)};
  impostor.listener.take(impostor.address, request, impostor.now);
  CHECK(dialer.take(impostor.from_server().at(0), impostor.now) == Verdict::forged);
  CHECK(dialer.met_impostor());
  dialer.flush(impostor.now + 1s,
               [](ByteView sent) { CHECK(udp::kind_of(sent) == udp::PacketKind::request); });
}

TEST_CASE("A server that requires its key turns others away before they say anything") {
  UdpPair pair({}, {.required = true});
  pair.client.send(numbered_message(40, 0), reliably);
  pair.run(1s);
  CHECK_FALSE(pair.client.connected());
  CHECK(pair.client.foreign_version() == udp::keyed_version);
  CHECK(pair.listener.stats().peers == 0);
}

TEST_CASE("A crowd that dials at one moment is let in within a second") {
  struct Hall : ConnectionHandler {
    void accept(std::unique_ptr<Connection> guest) override { guests.push_back(std::move(guest)); }
    std::vector<std::unique_ptr<Connection>> guests;
  } hall;
  udp::Listener listener(hall, 1000);
  std::vector<udp::Dialer> crowd(400);
  for (udp::Dialer& dialer : crowd) {
    dialer.send(numbered_message(8, 0), reliably);
  }
  for (Instant now = 1h; now < 1h + 1s; now += 16ms) {
    for (std::uint32_t port = 0; port < crowd.size(); ++port) {
      crowd[port].flush(now + Instant(port), [&](ByteView datagram) {
        listener.take(test_address(1, port), datagram, now);
      });
    }
    udp::Batch batch;
    listener.flush(now, batch);
    for (const udp::Batch::Entry& entry : batch.entries) {
      crowd[entry.peer.port].take(batch.datagram(entry), now);
    }
  }
  CHECK(hall.guests.size() == crowd.size());
}

TEST_CASE("A new handshake from its address does not unseat a connection") {
  UdpPair pair;
  pair.connect();
  udp::Dialer intruder;
  pair.listener.take(pair.address, answered_challenge(pair, intruder, pair.address), pair.now);
  CHECK(pair.from_server().empty());
  pair.client.send(numbered_message(20, 1), reliably);
  pair.run(100ms);
  CHECK(all_received(*pair.server).size() == 1);
}

TEST_CASE("A closed connection's last words arrive, and then it is forgotten") {
  UdpPair pair({40ms, 20ms, 0.2, GENERATE(1U, 2U, 3U)});
  pair.connect();
  pair.server->send(numbered_message(3000, 1), reliably);
  pair.server.reset();
  pair.run(2100ms);
  CHECK(pair.client.status() == Connection::Status::open);
  CHECK((all_received(pair.client) == std::vector<Bytes>{numbered_message(3000, 1)}));
  CHECK(pair.client.status() == Connection::Status::closed);
  CHECK(pair.listener.stats().peers == 0);
}

TEST_CASE("A lost segment is sent again at a steady pace, unless the other side is silent") {
  const auto sendings_in_two_seconds = [](bool hears) {
    udp::ReliableSender sender;
    sender.append(bytes_of("order"));
    int sendings = 0;
    for (Instant now = 1s; now < 3s; now += 25ms) {
      if (hears) {
        sender.hear(now);
      }
      sender.send_due(now, [&](std::uint64_t /*number*/, ByteView /*bytes*/) { ++sendings; });
    }
    return sendings;
  };
  CHECK(sendings_in_two_seconds(true) == 12);
  CHECK(sendings_in_two_seconds(false) == 5);
}

TEST_CASE("A slow link is soon sent each segment once") {
  udp::ReliableSender sender;
  std::vector<int> sendings(20);
  Instant now = 1s;
  for (std::uint64_t number = 0; number < sendings.size(); ++number) {
    sender.append(bytes_of("order"));
    for (const Instant answer = now + 400ms; now < answer; now += 25ms) {
      sender.hear(now);
      sender.send_due(now, [&](std::uint64_t sent, ByteView /*bytes*/) { ++sendings[sent]; });
    }
    sender.acknowledge({number + 1, 0}, now);
  }
  CHECK(sendings.front() == 3);
  CHECK(sendings.back() == 1);
}

TEST_CASE("A peer that sends too much, or acknowledges nothing, costs only a bounded queue") {
  UdpPair pair;
  pair.connect();
  SECTION("an oversized message") {
    pair.client.send(numbered_message(wire::max_client_message_bytes + 1, 1), reliably);
    pair.run(100ms);
    CHECK(pair.server->receive().empty());
    CHECK(pair.server->status() == Connection::Status::oversized);
  }
  SECTION("messages that nobody reads") {
    for (std::uint64_t number = 0; number < 200; ++number) {
      pair.client.send(numbered_message(1000, 1), at_most_once);
    }
    pair.run(100ms);
    CHECK(all_received(*pair.server).size() == 66);
  }
  SECTION("no acknowledgements") {
    for (std::uint64_t number = 0; number < 30; ++number) {
      pair.server->send(numbered_message(10'000, 1), reliably);
    }
    CHECK(pair.from_server().size() == udp::segment_window);
    CHECK(pair.server->status() == Connection::Status::backlogged);
  }
}

}  // namespace reprise::test
