#pragma once

// Replays made, taken apart and checked in memory.

#include "checks/verify.hpp"
#include "purse/purse.hpp"
#include "support/catch.hpp"

CATCH_REGISTER_ENUM(reprise::ReplayStatus, reprise::ReplayStatus::ok,
                    reprise::ReplayStatus::diverged, reprise::ReplayStatus::crashed,
                    reprise::ReplayStatus::incomplete, reprise::ReplayStatus::damaged,
                    reprise::ReplayStatus::incompatible)

namespace reprise::test {

/// Two players. Ada collects on ticks 10, 20 and 30, and again on tick 50 in a sprinting jump.
/// Bob curses on tick 70. The last tick is 699, so that there are two keyframes.
inline constexpr std::string_view leap_script = R"(
0 0 join Ada
0 1 join Bob
5 1 down KeyW
10 0 down KeyC
11 0 up KeyC
20 0 down KeyC
21 0 up KeyC
30 0 down KeyC
31 0 up KeyC
40 0 down ShiftLeft
40 0 down Space
45 0 up Space
50 0 down KeyC
51 0 up KeyC
70 1 down KeyX
650 1 look 10 0
699 - end
)";

ReplaySink append_to(Bytes& bytes);

Bytes record(const Game& game, std::string_view script, const WriterOptions& options = {},
             const MatchSetup& setup = {});

struct RandomMatch {
  Bytes replay;
  std::vector<TickRecord> records;
  std::vector<std::uint64_t> hashes;
};
RandomMatch record_random(const Game& game, Tick ticks, int players, const MatchSetup& setup = {},
                          const WriterOptions& options = {});

Verdict verify(const Bytes& replay, const Game& game, const VerifyOptions& options = {});

/// Where a chunk's frame lies, and how many ticks come before it.
struct ChunkPlace {
  std::size_t begin = 0;
  std::size_t end = 0;
  Tick ticks_before = 0;
};
/// The header's, and so on to the End's, of a complete replay.
std::vector<ChunkPlace> chunks_of(const Bytes& replay);

/// The replay with each chunk but the End put through `edit`, which appends what takes its place.
/// Checksums, the index and the trailer are made good.
Bytes rewrite(const Bytes& replay, const std::function<void(const Chunk&, Bytes& out)>& edit);
Bytes with_header(const Bytes& replay, const std::function<void(ReplayHeader&)>& edit);

}  // namespace reprise::test
