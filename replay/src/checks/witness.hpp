#pragma once

#include "playback/player.hpp"

namespace reprise {

/// Reruns a replay as it was recorded, to tell what its state was on ticks that have only a hash.
class Witness {
 public:
  /// It has nothing to tell if this build cannot play the replay. `games` must outlive it.
  Witness(const Source& source, std::span<const Game> games,
          const std::vector<std::string>& ignored = {});

  /// Null unless this build's state after `tick` is shown to be the recorded one, but for what the
  /// comparison leaves out. It is quick for ticks that rise.
  const Simulation* at(Tick tick);
  /// All of that state as it was recorded, which needs nothing to be left out.
  std::optional<StateImage> recorded_state(Tick tick);

  /// Whether this build's state first differs from the recording on just this tick.
  bool diverges_on(Tick tick) const { return player_ && player_->divergence() == tick; }
  /// Whether the recording has all the state that this build does.
  bool covers_build() const { return player_ && player_->comparison().left_out().added.empty(); }

 private:
  std::optional<ReplayPlayer> player_;
};

}  // namespace reprise
