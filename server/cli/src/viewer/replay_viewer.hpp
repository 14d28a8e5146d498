#pragma once

#include <functional>

#include "checks/coverage.hpp"
#include "playback/player.hpp"
#include "viewer/viewer_messages.hpp"

namespace reprise::viewer {

/// What the page asks of a replay. It shows the rerun, so past a divergence it shows what this
/// build does, and not what was recorded.
class ReplayViewer {
 public:
  static constexpr Tick max_clip_ticks = 600;
  static constexpr std::size_t max_clip_bytes = std::size_t{4} << 20U;

  /// Checks and plays the whole replay, and calls `on_tick` as it goes. Throws ReplayError if not
  /// one tick can be shown.
  ReplayViewer(const std::string& path, std::span<const Game> games, const PlaybackOptions& options,
               const std::function<void(Tick)>& on_tick);

  const Outline& outline() const { return outline_; }
  const Coverage& coverage() const { return coverage_; }
  const Simulation& simulation() const { return player_.simulation(); }

  /// Up to `count` ticks, and at least one. Throws InputError if `from` is past the end.
  std::vector<Still> clip(Tick from, Tick count);

 private:
  void mark_timeline(const std::function<void(Tick)>& on_tick);
  /// The tick just played. `shown` is the state of the still before, and becomes this one's.
  Still still(StateImage& shown);

  Source source_;
  ReplayPlayer player_;
  Outline outline_;
  Coverage coverage_;
};

}  // namespace reprise::viewer
