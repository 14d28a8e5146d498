#pragma once

#include <functional>

#include "checks/checkmarks.hpp"
#include "checks/compare.hpp"
#include "checks/coverage.hpp"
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

  Coverage coverage{};
  /// Set if unchecked ticks hide where a divergence began. `tick` is then its likelier end.
  std::optional<Coverage::Span> between{};
  std::vector<std::string> worth_ignoring{};  ///< fields that alone account for `tick`
  bool verbatim = false;  ///< every tick matched as it is, with no command cut down

  Checkmarks states{};  ///< the game's `sometimes` conditions
};

struct VerifyOptions {
  PlaybackOptions playback;
  /// Gives a copy by another build that ends on `tick`, or throws to say why not.
  std::function<Source(Tick tick, bool traced)> other_build;
  TickWatcher on_tick;
  Tick from = 0;  ///< it starts at the last keyframe that lies before this tick
};

/// Reruns a whole replay. Throws only InputError, for a wrong setting in `options`, and IoError.
Verdict verify_replay(const Source& source, std::span<const Game> games,
                      const VerifyOptions& options = {});

}  // namespace reprise
