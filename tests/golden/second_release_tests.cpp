// What the second release added to the wire and to stored files, as second/ holds it.

#include "access/tokens.hpp"
#include "golden_file.hpp"
#include "reprise/games.hpp"
#include "session/session.hpp"
#include "support/catch.hpp"
#include "support/programs.hpp"

namespace reprise::test {
namespace {

// Each session is all that a server sent one player in 150 ticks of works.toml: its map, and then
// brief messages. The expected values are those of the match's replay.
TEST_CASE("a released server's map, events, and snapshots or records still give the same match") {
  const bool rollback = GENERATE(false, true);
  const Game game = games::arena();
  ClientSession client({.games = {&game}, .rollback = {.enabled = rollback}}, {});
  client.link_opened({});
  const Bytes stream =
      golden_bytes(rollback ? "second/rollback-session" : "second/snapshot-session");
  wire::ServerMessage message;
  Instant now{};
  for (ByteView rest = stream; !rest.empty(); now += std::chrono::milliseconds(20)) {
    const ByteView bytes = rest.first(wire::message_size(rest).value());
    rest = rest.subspan(bytes.size());
    wire::decode(bytes, message);
    if (!std::holds_alternative<wire::Pong>(message)) {  // It answers another client's ping.
      client.receive(bytes, now);
    }
    client.advance(now);
  }
  REQUIRE(client.status() == ClientStatus::ended);
  CHECK(client.match().rollback == rollback);
  CHECK(client.stats().desyncs == 0);
  CHECK(client.replica().tick() == 149);
  CHECK(client.replica().map() != nullptr);
  CHECK(client.replica().player(0).value().state.score == (rollback ? 2 : 1));
  const Fixed height = client.replica().find<Transform>(EntityId{11}).value().position.y;
  CHECK(abs(height - 0.978_fx) < 0.004_fx);
  CHECK(std::ranges::count(client.inbox().events(), "kill", &Client::Event::name) == 2);
}

TEST_CASE("a released desync report is still compared with its match") {
  const JsonValue found =
      run_reprise({"diff", source_path("tests/golden/second/replays/arena-desynced.rpl"),
                   source_path("tests/golden/second/client.desync"), "--json"})
          .json();
  CHECK(found["b"]["status"].text() == "ok");
  CHECK(found["compared"]["ticks"].integer() == 3);
  // Only the hash that it was sent was spoilt.
  CHECK(found["state"].dump() == "null");
}

TEST_CASE("a released token still names its user") {
  const Claims claims = check_token("sixteen bytes or more", golden_file("second/user.jwt"), 0);
  CHECK(claims.audiences == std::vector<std::string>{"reprise"});
  CHECK((claims.user.id.view() == "u17" && claims.user.team == 1));
  CHECK((claims.user.text("weapon") == "bow" && claims.user.number("armour") == Fixed(2)));
}

}  // namespace
}  // namespace reprise::test
