#pragma once

#include <functional>

#include "checks/compare.hpp"
#include "playback/player.hpp"

namespace reprise {

/// Where a divergence's expected values come from.
enum class Evidence : std::uint8_t {
  none,
  keyframe,
  trace,
  other_build,
  recorded_setup,
  first_run
};

/// What rerunning one replay showed.
struct Verdict {
  ReplayStatus status = ReplayStatus::ok;
  std::string message;     ///< what is wrong, or worth knowing
  Tick ticks = 0;          ///< how many were played
  std::uint64_t hash = 0;  ///< after the last of them

  std::optional<Tick> tick;         ///< the first that diverged or crashed
  std::vector<std::string> inputs;  ///< the last few script lines up to that tick
  Evidence evidence = Evidence::none;
  Tick fields_tick = 0;  ///< which tick `difference` is of
  StateDifference difference;

  /// Both set if a divergence changed the standings.
  std::optional<MatchResult> recorded_result;
  std::optional<MatchResult> actual_result;
};

/// Called before each tick is played, with the first that has diverged so far.
using TickWatcher = std::function<void(Tick tick, std::optional<Tick> divergence)>;

struct VerifyOptions {
  PlaybackOptions playback;
  /// Gives a replay by another build that ends on the diverging tick, or throws to say why not.
  std::function<Source(Tick tick)> other_build;
  TickWatcher on_tick;
  Tick from = 0;  ///< it starts at the last keyframe that lies before this tick
};

/// Reruns a whole replay. Throws only InputError, for a wrong setting in `options`, and IoError.
Verdict verify_replay(const Source& source, std::span<const Game> games,
                      const VerifyOptions& options = {});

/// The last few script lines up to and with `tick`.
std::vector<std::string> inputs_before(const Source& source, Tick tick);

}  // namespace reprise
