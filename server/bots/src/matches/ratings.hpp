#pragma once

#include <cstdint>
#include <vector>

namespace reprise {

/// Wins, draws and losses, from one side.
struct Tally {
  std::uint64_t wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;

  std::uint64_t games() const { return wins + draws + losses; }
};

/// `[a][b]` is how a fared against b.
using HeadToHead = std::vector<std::vector<Tally>>;

struct WinRate {
  double rate = 0;
  /// Wilson's 95% interval, which stays honest near 0 and 1 and for few games.
  double low = 0;
  double high = 1;
};

WinRate win_rate(const Tally& tally);

/// Bradley-Terry strengths on the Elo scale, with a mean of 1500. Unlike running Elo updates, they
/// do not depend on the order of the games. Each pair is credited with one more draw, so that an
/// unbeaten player's rating is finite.
std::vector<double> ratings(const HeadToHead& results);

}  // namespace reprise
