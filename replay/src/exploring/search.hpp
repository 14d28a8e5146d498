#pragma once

#include "exploring/origins.hpp"
#include "exploring/report.hpp"

namespace reprise::exploring {

/// Decides what to try next, from all that has been tried. It runs no game code.
class Search {
 public:
  /// The origins must outlive it.
  Search(const Origins& origins, std::uint64_t seed);

  /// The next round: one replay to follow, or outings by origin. It is empty if there is nothing to
  /// start from, which a round that is still being played may change.
  std::vector<Outing> plan();
  void absorb(std::span<const Outing> outings, Report report);
  /// For a round that was lost with its worker, on the outing of this index.
  void blame(std::span<const Outing> outings, std::size_t fatal, Tick tick);

  /// From tick 0 to the end of `last_tick`.
  Trail trail_of(const Outing& outing, Tick last_tick) const;

  Archive& archive() { return archive_; }
  const Archive& archive() const { return archive_; }
  std::uint64_t ticks() const { return ticks_; }
  const Checkmarks& reached() const { return reached_; }
  const Checkmarks& seen() const { return seen_; }
  /// How many replays have been sent to be followed.
  std::size_t followed() const { return followed_; }

 private:
  Outing next_outing();
  MoveSet next_moves();
  void credit(std::span<const Outing> survivors);

  const Origins* origins_;
  Random random_;
  Archive archive_;
  std::vector<std::size_t> starts_;  ///< the origins that are known to begin
  std::size_t followed_ = 0;
  std::vector<Outing> to_follow_again_;
  std::size_t rounds_ = 0;
  /// Both fall with each worker that dies, so that one easy crash does not end all progress.
  std::array<Fixed, moves::count> trust_;
  std::size_t most_outings_ = 1;

  std::uint64_t ticks_ = 0;
  Checkmarks reached_;
  Checkmarks seen_;
};

}  // namespace reprise::exploring
