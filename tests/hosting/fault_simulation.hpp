#pragma once

// The real host, client and recorder, on a fake clock, network and disk that fail by the seed.

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace reprise::test {

/// What the seeds have exercised between them.
struct FaultCounts {
  int cuts = 0;
  int network_stalls = 0;
  int disk_stalls = 0;
  int full_disks = 0;
  int crashes = 0;
  int crashes_at_the_end = 0;
  int power_cuts = 0;
  int suspensions = 0;
  std::uint64_t reconnects = 0;
  std::size_t presses = 0;
  std::size_t commands = 0;  ///< that were checked to apply exactly once
  std::size_t events = 0;    ///< and to arrive exactly once
};

/// A fault to put into the server, to show that the simulation would find it.
enum class Planted : std::uint8_t {
  nothing,
  sends_before_writing,
  forgets_a_failed_recording,
  waits_for_the_disk_for_ever,
  miscounts_frames,
  confirms_commands_early,
  skips_events_on_return,
};

/// A promise was broken.
struct Violation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void expect(bool holds, std::string_view otherwise) {
  if (!holds) {
    throw Violation(std::string(otherwise));
  }
}

/// Plays one match to its end. Throws Violation.
void simulate_faults(std::uint64_t seed, FaultCounts& counts, Planted planted = Planted::nothing);

}  // namespace reprise::test
