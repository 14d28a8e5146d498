// One session against a server that the test plays by hand.

#include "network/scenarios.hpp"
#include "reprise/game.hpp"
#include "session/seat_frames.hpp"
#include "session/session.hpp"
#include "support/catch.hpp"
#include "transport/message_buffer.hpp"

namespace reprise::test {
namespace {

struct ScriptedServer {
  ScriptedServer() { connect(1, 0); }

  template <class Message>
  void say(const Message& message) {
    client.receive(wire::Encoder().encode(message), now);
  }

  /// Lets the client in, and sets its clock.
  void connect(std::uint32_t epoch, std::uint32_t received) {
    now += 2s;
    REQUIRE(client.wants_link(now));
    client.link_opened(now);
    const Simulation simulation(arena_only().front(), {});
    say(wire::Welcome{.match = "m",
                      .match_id = "m-1",
                      .epoch = epoch,
                      .game = "arena",
                      .seats = {{3, "Player", {1, 2, 3}, received}},
                      .bindings = simulation.game().bindings,
                      .description = simulation.description()});
    say(wire::Pong{static_cast<std::uint64_t>(now.count()), 100});
  }

  /// What the client sends on its next tick, as events.
  std::vector<InputEvent> tick() {
    client.advance(now);
    now += 17ms;
    MessageBuffer queue;
    queue.append(std::exchange(client.outbox(), {}));
    std::vector<InputEvent> events;
    wire::ClientMessage message;
    for (ByteView bytes = queue.next(); !bytes.empty(); bytes = queue.next()) {
      wire::decode(bytes, message);
      if (const auto* actions = std::get_if<wire::Actions>(&message)) {
        std::ranges::copy(actions->events, std::back_inserter(events));
        sequence = actions->frames.back().sequence;
      } else if (const auto* greeting = std::get_if<wire::Hello>(&message)) {
        hello = *greeting;
      }
    }
    return events;
  }

  Instant now = 1h;
  ClientSession client{{.address = "there"}, now};
  wire::Hello hello;
  std::uint32_t sequence = 0;
};

InputEvent key_down(std::string_view name) { return InputEvent::down(control(name)); }
InputEvent key_repeat(std::string_view name) { return InputEvent::repeat(control(name)); }

}  // namespace

TEST_CASE("A client reclaims its seat, and sends again only what the server cannot have applied") {
  ScriptedServer server;
  const InputEvent stick = InputEvent::axis(control("LeftStickX"), 0.5_fx);
  const InputEvent held_stick = InputEvent::repeat_axis(control("LeftStickX"), 0.5_fx);
  server.client.send(key_down("KeyA"));
  server.client.send(stick);
  server.tick();
  server.client.send(key_down("KeyB"));
  server.tick();
  server.client.link_lost(server.now, "gone");
  server.client.send(key_down("KeyC"));

  SECTION("after a lost link") {
    server.connect(1, 1);
    CHECK(server.tick() ==
          std::vector{held_stick, key_repeat("KeyA"), key_down("KeyB"), key_down("KeyC")});
    CHECK(server.sequence == 2);
  }
  SECTION("after a crash") {
    server.connect(2, 0);
    CHECK(server.tick() ==
          std::vector{held_stick, key_repeat("KeyA"), key_repeat("KeyB"), key_down("KeyC")});
    CHECK(server.sequence == 1);
  }
  CHECK(server.hello.match == "m");
  CHECK(server.hello.seats == std::vector<wire::SeatRequest>{{"Player", 3, {1, 2, 3}}});
}

TEST_CASE("A goodbye ends, fails or restarts a client, by its code") {
  using wire::Farewell;
  using Case = std::pair<Farewell, ClientStatus>;
  const auto [code, status] = GENERATE(Case{Farewell::match_over, ClientStatus::ended},
                                       Case{Farewell::kicked, ClientStatus::failed},
                                       Case{Farewell::replaced, ClientStatus::failed},
                                       Case{Farewell::too_slow, ClientStatus::reconnecting});
  ScriptedServer server;
  server.say(wire::Goodbye{code, "because"});
  CHECK(server.client.status() == status);
  CHECK_FALSE(server.client.has_link());
}

TEST_CASE("What cannot be read fails the client with the reason, and throws nothing") {
  ScriptedServer server;
  SECTION("not a message") { server.client.receive(bytes_of("HTTP/1.1 400"), server.now); }
  SECTION("a bad payload") { server.say(wire::Snapshot{1, {}, {{}}, {std::byte{0xFF}}}); }
  SECTION("a second welcome") { server.say(wire::Welcome{.match = "m"}); }
  CHECK(server.client.status() == ClientStatus::failed);
  CHECK_THAT(server.client.problem(), contains("cannot read what there sent"));
}

TEST_CASE("A burst of events is spread over frames, and a flood keeps what is held") {
  ScriptedServer server;
  for (int i = 0; i < 200; ++i) {
    server.client.send(key_down("KeyA"));
  }
  CHECK(server.tick().size() == wire::max_events_per_frame);
  CHECK(server.tick().size() == 200 - wire::max_events_per_frame);

  for (std::size_t i = 0; i < SeatFrames::max_queued_events; ++i) {
    server.client.send(key_down("KeyB"));
  }
  server.client.send(key_down("KeyC"));
  CHECK(server.tick() == std::vector{InputEvent::release(), key_repeat("KeyA"), key_repeat("KeyB"),
                                     key_down("KeyC")});
}

TEST_CASE("Wrong options and input are refused with the cause") {
  const auto refused = [](ClientOptions options, const std::string& why) {
    options.address = options.address.empty() ? "127.0.0.1:1" : options.address;
    CHECK_THROWS_WITH(Client(options), contains(why));
  };
  refused({.address = "no port"}, "HOST:PORT");
  refused({.address = "127.0.0.1:0"}, "port 0");
  refused({.players = {{"two\nlines"}}}, "control characters");
  refused({.players = std::vector<PlayerOptions>(5)}, "at most 4");
  refused({.link = {.loss = 10}}, "from 0 to 1");
  refused({.link = {-1ms}}, "round trip");

  ScriptedServer server;
  CHECK_THROWS_WITH(server.client.send(key_down("LeftStickX")), contains("not valid"));
  CHECK_THROWS_WITH(server.client.send(InputEvent::set(Name("fly"), 1)),
                    contains("no such action"));
  CHECK_THROWS_WITH(server.client.send(key_down("KeyA"), 1), contains("no player 1"));
  CHECK_THROWS_WITH(server.client.command("two\nlines"), contains("one line"));
}

TEST_CASE("A newcomer tries again if the server is restarting, but not if it is refused") {
  const auto status_after = [](wire::Farewell code) {
    ClientSession session({.address = "server:1"}, 0s);
    session.link_opened(0s);
    session.receive(wire::Encoder().encode(wire::Goodbye{code, "no"}), 0s);
    return std::pair(session.status(), session.wants_link(1s));
  };
  CHECK(status_after(wire::Farewell::timed_out) == std::pair(ClientStatus::connecting, true));
  CHECK(status_after(wire::Farewell::match_full) == std::pair(ClientStatus::failed, false));
}

TEST_CASE("A size prefix that would wrap a 32-bit size is refused") {
  Bytes stream;
  ByteWriter(stream).integer(GENERATE(0xFFFF'FFFBU, 0xFFFF'FFFCU, 0xFFFF'FFFFU));
  CHECK(wire::message_size(stream) == UINT32_MAX);
  MessageBuffer buffer(wire::max_server_message_bytes);
  buffer.append(stream);
  CHECK(buffer.next().empty());
  CHECK(buffer.oversized());
}

}  // namespace reprise::test
