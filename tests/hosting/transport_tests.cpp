#include <boost/asio/io_context.hpp>
#include <future>

#include "access/ip_address.hpp"
#include "checks/verify.hpp"
#include "reprise/client.hpp"
#include "reprise/io_error.hpp"
#include "rig.hpp"
#include "sockets.hpp"
#include "sockets/tcp_transport.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

struct OneConnection : ConnectionHandler {
  void accept(std::unique_ptr<Connection> given) override { connection = std::move(given); }

  std::unique_ptr<Connection> connection;
};

/// Connects over TCP or WebSocket.
RawSocket socket_to(const LiveServer& server, bool websocket, int receive_bytes = 0) {
  RawSocket socket(websocket ? server.http() : server.listen(), receive_bytes);
  if (websocket) {
    REQUIRE_THAT(socket.upgrade(), contains("101 Switching Protocols"));
  }
  return socket;
}

}  // namespace

TEST_CASE("an address is read as people write it") {
  CHECK(Address::parse("7777") == Address{"127.0.0.1", 7777});
  CHECK(Address::parse("[::1]:80").text() == "[::1]:80");
  CHECK_THROWS_WITH(Address::parse("host:65536"), contains("HOST:PORT"));
  CHECK_THROWS_WITH(Address::parse("::1"), contains("HOST:PORT"));
  for (const char* host : {"127.9.9.9", "::1", "::ffff:127.0.0.1", "LocalHost"}) {
    CHECK(is_loopback(host));
  }
  for (const char* host : {"0.0.0.0", "::", "127.0.0.1.example.org", "7f00:1", ""}) {
    CHECK_FALSE(is_loopback(host));
  }
  CHECK(subscriber_of("192.0.2.1") == subscriber_of("::ffff:192.0.2.1"));
  CHECK(subscriber_of("192.0.2.1") != subscriber_of("192.0.2.2"));
}

TEST_CASE("messages decode however the stream is cut: at every byte, or many in one read") {
  std::vector<wire::ClientMessage> sent{wire::Hello{.match = "m", .seats = {{"Ada"}}},
                                        wire::Ping{1}, wire::Command{0, "odd"}};
  sent.emplace_back(wire::Actions{1, 2, {{1, 0, 0, 128}}, std::vector(128, key_down())});
  sent.emplace_back(wire::Leave{});
  Bytes stream;
  wire::Encoder encoder;
  for (const wire::ClientMessage& message : sent) {
    std::visit([&](const auto& body) { ByteWriter(stream).bytes(encoder.encode(body)); }, message);
  }
  for (std::size_t piece = 1; piece <= stream.size(); ++piece) {
    MessageBuffer buffer;
    std::vector<wire::ClientMessage> got;
    for (std::size_t at = 0; at < stream.size(); at += piece) {
      buffer.append(ByteView(stream).subspan(at, std::min(piece, stream.size() - at)));
      for (ByteView message; !(message = buffer.next()).empty();) {
        wire::decode(message, got.emplace_back());
      }
    }
    REQUIRE((got == sent));
  }
}

TEST_CASE("a large message and 100 small ones pass whole and in order through a tiny send buffer",
          "[threads]") {
  boost::asio::io_context context;
  TcpTransport transport(context, {.accept = {}, .kernel_send_bytes = 1});
  OneConnection handler;
  transport.start(handler);
  const RawSocket client(transport.address());
  context.run_one();

  Bytes sent;
  wire::Encoder encoder;
  for (Tick tick = 0; tick <= 100; ++tick) {
    wire::Snapshot snapshot{.tick = tick, .state = Bytes(tick == 0 ? 300'000 : tick)};
    std::ranges::generate(snapshot.state, [n = tick]() mutable { return std::byte(n++ % 251); });
    const ByteView message = encoder.encode(snapshot);
    handler.connection->send(message, Connection::Delivery::latest);
    ByteWriter(sent).bytes(message);
  }
  auto received = std::async(std::launch::async, [&] { return client.read(sent.size()); });
  while (received.wait_for(1ms) != std::future_status::ready) {
    handler.connection->receive();
  }
  CHECK((received.get() == sent));
  CHECK(handler.connection->status() == Connection::Status::open);
}

TEST_CASE("a client that stops reading is dropped at the queue's cap, and the others keep pace",
          "[threads]") {
  ServerConfig config;
  config.host.limits.send_queue_bytes = 32 << 10;
  config.host.limits.messages_per_second = 1'000'000;
  const LiveServer server(config);
  const bool websocket = GENERATE(false, true);
  const RawSocket deaf = socket_to(server, websocket, 1024);
  deaf.send(wire::Hello{.seats = {{"Deaf"}}});
  const RawSocket ada(server.listen());
  ada.send(wire::Hello{.seats = {{"Ada"}}});

  Tick last = ada.await<wire::Snapshot>().tick;
  for (int round = 0; server.metric("reprise_refusals_total") == 0; ++round) {
    REQUIRE(round < 2000);
    try {
      for (int i = 0; i < 400; ++i) {
        deaf.send(wire::Ping{});
      }
    } catch (const IoError&) {
      break;  // It has been dropped since the metric was read.
    }
    const auto snapshot = ada.await<wire::Snapshot>();
    REQUIRE(snapshot.baseline == std::exchange(last, snapshot.tick));
  }
  CHECK(eventually([&] { return server.metric("reprise_connections") == 1; }));
  CHECK(server.metric("reprise_refusals_total") == 1);
  CHECK(ada.await<wire::Snapshot>().baseline == last);
}

TEST_CASE("a refused client can read why, even if it goes on sending", "[threads]") {
  const LiveServer server;
  const RawSocket client = socket_to(server, GENERATE(false, true));
  client.write_message(Bytes(30'000, std::byte{'x'}));
  CHECK_THAT(client.await<wire::Goodbye>().reason, contains("limit of 16384 bytes"));
  CHECK(client.read_message().empty());
}

TEST_CASE("step mode answers at once over TCP and WebSocket", "[threads]") {
  ServerConfig config;
  config.threads = 2;
  config.host.step = {.enabled = true, .players = 2};
  config.host.plan.ticks = 300;
  const LiveServer server(config);
  const std::array clients{socket_to(server, false), socket_to(server, true)};
  std::vector<wire::Welcome> welcomes;
  for (const RawSocket& client : clients) {
    client.send(wire::Hello{.seats = {{"Bot"}}});
    welcomes.push_back(client.await<wire::Welcome>());
  }
  for (Tick tick = 0; tick < 299; ++tick) {
    for (SeatId seat = 0; seat < 2; ++seat) {
      REQUIRE(clients[seat].await<wire::Snapshot>().tick == tick);
      clients[seat].send(wire::Actions{
          welcomes[seat].epoch, {}, {{tick + 1, 0, seat, 2}}, {key_down(), key_up()}});
    }
  }
  for (const RawSocket& client : clients) {
    CHECK(client.await<wire::Result>().result.standings.at(1).score == 299);
    CHECK(client.await<wire::Goodbye>().code == Farewell::match_over);
  }
}

TEST_CASE("matches on several threads, with clients coming and going, all verify", "[threads]") {
  const TempFolder folder;
  ServerConfig config;
  config.threads = 3;
  config.record = folder.path();
  config.host.limits.sync = 20ms;
  config.host.plan.setup.settings = {{"seats", "2"}};
  config.host.plan.ticks = 20;
  {
    const LiveServer server(config);
    const auto play = [&server](bool udp) {
      for (int round = 0; round < 4; ++round) {
        Client client({.address = server.listen().text(), .udp = udp, .connect_timeout = 2min});
        while (client.active() && (round % 2 == 0 || client.stats().snapshots < 2)) {
          client.send(key_down());
          client.send(key_up());
          client.wait(20ms);
          client.poll();
        }
        server.call("GET", "/api/matches");
      }
    };
    std::vector<std::future<void>> players;
    players.reserve(8);
    for (int i = 0; i < 8; ++i) {
      players.push_back(std::async(std::launch::async, play, i % 4 == 0));
    }
    for (std::future<void>& player : players) {
      player.get();
    }
    CHECK(server.metric("reprise_input_frames_total") > 0);
  }
  CHECK(folder.files(".rpl").size() >= 8);
  for (const std::string& path : folder.files(".rpl")) {
    CHECK(verify_replay(Source::file(path), tally_games()).status == ReplayStatus::ok);
  }
}

}  // namespace reprise::test
