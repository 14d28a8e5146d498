// REPRISE_SEEDS=FIRST:COUNT picks other seeds than 0:200.

#include <algorithm>
#include <cstdlib>

#include "fault_simulation.hpp"
#include "support/catch.hpp"

namespace reprise::test {

TEST_CASE("under seeded faults nothing that was shown is lost, and nothing comes twice",
          "[faults]") {
#ifdef NDEBUG
  const char* const usual_seeds = "0:200";
#else
  const char* const usual_seeds = "0:8";  // Unoptimised and sanitized, each takes seconds.
#endif
  const char* const range = std::getenv("REPRISE_SEEDS");
  const std::string seeds = range == nullptr ? usual_seeds : range;
  const std::uint64_t first = std::stoull(seeds);
  const std::uint64_t count = std::stoull(seeds.substr(seeds.find(':') + 1));

  FaultCounts counts;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    INFO("REPRISE_SEEDS=" << seed << ":1");
    CHECK_NOTHROW(simulate_faults(seed, counts));
  }
  if (range != nullptr) {
    WARN(count << " seeds: " << counts.cuts << " cuts, " << counts.network_stalls
               << " network stalls, " << counts.disk_stalls << " disk stalls, " << counts.full_disks
               << " full disks, " << counts.crashes << " crashes, " << counts.crashes_at_the_end
               << " more as a match ended, " << counts.power_cuts << " power cuts, "
               << counts.suspensions << " suspensions, " << counts.reconnects << " reconnects, "
               << counts.presses << " presses, " << counts.commands << " commands, "
               << counts.events << " events");
  } else {
    const bool full = count == 200;
    CHECK(std::min({counts.cuts, counts.network_stalls, counts.disk_stalls, counts.crashes}) >
          (full ? 100 : 2));
    CHECK(std::min({counts.full_disks, counts.crashes_at_the_end, counts.power_cuts,
                    counts.suspensions}) >= (full ? 20 : 0));
    CHECK(counts.reconnects > (full ? 700U : 15U));
    CHECK(std::min(counts.commands, counts.events) > (full ? 10'000U : 200U));
  }
}

TEST_CASE("the fault simulation catches a planted fault of each kind", "[slow]") {
  const auto [planted, finding] = GENERATE(table<Planted, std::string>({
      {Planted::sends_before_writing, "shown a tick that the file lacks"},
      {Planted::forgets_a_failed_recording, "has had its result was resumed"},
      {Planted::waits_for_the_disk_for_ever, "play stalled for the disk"},
      {Planted::miscounts_frames, "lost a press"},
      {Planted::confirms_commands_early, "lost a command"},
      {Planted::skips_events_on_return, "lost an event"},
  }));
  bool caught = false;
  for (std::uint64_t seed = 0; seed < 400 && !caught; ++seed) {
    try {
      FaultCounts counts;
      simulate_faults(seed, counts, planted);
    } catch (const Violation& violation) {
      caught = std::string_view(violation.what()).find(finding) != std::string_view::npos;
    }
  }
  INFO(finding);
  CHECK(caught);
}

}  // namespace reprise::test
