#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "reprise/simulation.hpp"

namespace reprise {

/// Plays a replay, for a tool of your own to read. Its memory does not grow with the replay.
///
///     Playback playback("match.rpl", games);
///     while (playback.step()) {
///       look_at(playback.simulation().world());
///     }
///
/// It never shows a tick that differs from the recording. There, and where the file is unreadable,
/// incompatible, damaged or cut short, it throws a std::runtime_error that says why. A `seek` to
/// an earlier tick makes it of use again.
class Playback {
 public:
  /// Stands before tick 0. `games` must outlive it. `ignored` is as for `verify --ignore`.
  Playback(const std::string& path, std::span<const Game> games,
           const std::vector<std::string>& ignored = {});
  Playback(Playback&&) noexcept;
  Playback& operator=(Playback&&) noexcept;
  ~Playback();

  /// Plays the next tick, or gives false after the last.
  bool step();
  /// Goes to the state after `tick`, forwards or back, by way of the keyframe before it.
  /// Throws InputError if the replay ends sooner.
  void seek(Tick tick);

  /// Its events are those of the last tick, which is `simulation().ticks() - 1`.
  const Simulation& simulation() const;
  /// The input of that tick.
  const TickRecord& record() const;

  /// What was recorded and this build lacks, as "Component.field". If there is any, a tick that
  /// plays differently may be noticed only at the next keyframe.
  const std::vector<std::string>& not_compared() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace reprise
