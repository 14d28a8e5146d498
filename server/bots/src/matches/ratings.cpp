#include "matches/ratings.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace reprise {

WinRate win_rate(const Tally& tally) {
  if (tally.games() == 0) {
    return {};
  }
  constexpr double z = 1.959964;
  const auto games = static_cast<double>(tally.games());
  const double rate = static_cast<double>(tally.wins) / games;
  const double spread = z * z / games;
  const double centre = (rate + (spread / 2)) / (1 + spread);
  const double margin = z * std::sqrt(((rate * (1 - rate)) + (spread / 4)) / games) / (1 + spread);
  return {rate, std::max(centre - margin, 0.0), std::min(centre + margin, 1.0)};
}

std::vector<double> ratings(const HeadToHead& results) {
  constexpr int most_rounds = 100'000;
  const std::size_t players = results.size();
  std::vector<double> strength(players, 1);

  // Zermelo's iteration: scale each strength until its expected points are those it scored.
  double change = 1;
  for (int round = 0; round < most_rounds && change > 1e-10 && players > 1; ++round) {
    change = 0;
    for (std::size_t a = 0; a < players; ++a) {
      double scored = 0;
      double expected = 0;
      for (std::size_t b = 0; b < players; ++b) {
        if (a != b) {
          const Tally& tally = results[a][b];
          scored += static_cast<double>(tally.wins) + (static_cast<double>(tally.draws + 1) / 2);
          expected +=
              static_cast<double>(tally.games() + 1) * strength[a] / (strength[a] + strength[b]);
        }
      }
      strength[a] *= scored / expected;
      change = std::max(change, std::abs((scored / expected) - 1));
    }
  }

  std::vector<double> elo(players);
  std::ranges::transform(strength, elo.begin(), [](double each) { return 400 * std::log10(each); });
  const double mean = std::accumulate(elo.begin(), elo.end(), 0.0) / static_cast<double>(players);
  for (double& rating : elo) {
    rating += 1500 - mean;
  }
  return elo;
}

}  // namespace reprise
