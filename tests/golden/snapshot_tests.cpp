// wire/server-session.bin is all that a released server sent one player in four seconds of arena.
// The expected values are those of that match's replay.

#include "golden_file.hpp"
#include "replica/snapshot_decoder.hpp"
#include "support/catch.hpp"
#include "wire/messages.hpp"

namespace reprise::test {
namespace {

TEST_CASE("a released server's snapshots still add up to the same state") {
  const Bytes stream = golden_bytes("wire/server-session");
  SnapshotDecoder decoder;
  wire::ServerMessage message;
  for (ByteView rest = stream; !rest.empty();) {
    const std::size_t size = wire::message_size(rest).value();
    wire::decode(rest.first(size), message);
    rest = rest.subspan(size);
    if (const auto* welcome = std::get_if<wire::Welcome>(&message)) {
      decoder = SnapshotDecoder(Replica(welcome->description));
    } else if (const auto* snapshot = std::get_if<wire::Snapshot>(&message)) {
      REQUIRE(decoder.decode(snapshot->tick, snapshot->baseline, snapshot->state));
    }
  }
  CHECK(std::get<wire::Goodbye>(message).code == wire::Farewell::match_over);

  const Replica& state = decoder.newest();
  CHECK(state.tick() == 239);
  CHECK(state.text(EntityId{6}, "Transform", "position.x") == "1.56377");
  // By type, which a client built today can do only while these components keep their layout.
  const std::vector<PlayerView> players = state.players();
  REQUIRE(players.size() == 4);
  CHECK(players[0].state.name.view() == "Bot 1");
  CHECK(players[0].state.score == 2);
  CHECK(players[3].seat == 0);
  CHECK_FALSE(players[1].transform);  // Its row was removed.
  // Another's pawn is rounded to 1/256 m: from 5.39612 and -4.73267.
  CHECK(players[0].transform.value().position.x == Fixed(1381) / 256);
  CHECK(players[0].transform.value().position.z == Fixed(-1212) / 256);
}

}  // namespace
}  // namespace reprise::test
