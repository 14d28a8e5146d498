// Snapshot payloads, each on top of the last, starting from a real match's state.

#include <algorithm>
#include <cstdlib>

#include "codec/bytes.hpp"
#include "replica/replica_tables.hpp"
#include "replica/snapshot_decoder.hpp"
#include "replication/replicator.hpp"
#include "reprise/games.hpp"
#include "reprise/testing.hpp"
#include "state/packed_rows.hpp"

namespace reprise {
namespace {

SnapshotDecoder decoder_of_a_match() {
  TestMatch match(games::arena(), {.bots = 2, .settings = {{"boxes", "2"}}});
  match.join(0);
  Replicator replicator(match.simulation());
  Feed feed({0});
  SnapshotDecoder decoder{Replica(match.simulation().description())};
  const Delta delta = replicator.encode(feed);
  decoder.decode(delta.tick, delta.baseline, delta.payload);
  return decoder;
}

/// Reads it as a client would.
void inspect(const Replica& replica) {
  for (std::size_t index = 0; index < replica.description().tables.size(); ++index) {
    const TableView table = ReplicaTables(replica).table(index);
    if (std::ranges::adjacent_find(table.keys, std::greater_equal()) != table.keys.end() ||
        table.rows.size() !=
            table.keys.size() * packed_size(replica.description().tables[index].row)) {
      std::abort();
    }
  }
  try {
    for (const PlayerView& player : replica.players()) {
      replica.text(player.controller, "PlayerState", "name");
      replica.text(player.pawn, "Transform", "position.x");
      replica.find<CameraChannel>(player.controller);
    }
  } catch (const InputError&) {
    return;  // A list that claims more than it holds.
  }
}

void decode_payloads(ByteReader in) {
  static const SnapshotDecoder start = decoder_of_a_match();
  SnapshotDecoder decoder = start;
  while (!in.done()) {
    const auto size = in.integer<std::uint8_t>();
    const Tick tick = decoder.newest().tick();
    try {
      decoder.decode(tick + 1, size % 2 == 0 ? std::optional(tick) : std::nullopt,
                     in.bytes(std::min<std::size_t>(size, in.left())));
    } catch (const DecodeError&) {
      if (decoder.newest().tick() != tick) {
        std::abort();
      }
    }
  }
  inspect(decoder.newest());
}

}  // namespace
}  // namespace reprise

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  reprise::decode_payloads(reprise::ByteReader(std::as_bytes(std::span(data, size))));
  return 0;
}
