#pragma once

#include <optional>
#include <span>

#include "exploring/improviser.hpp"
#include "playback/comparison.hpp"

namespace reprise::exploring {

/// The matches that a search starts from: those of some replays, or else one new match.
struct Origins {
  /// At tick 0. Throws ReplayError for a replay that this build cannot play.
  Simulation begin(std::size_t origin) const;

  std::span<const Game> games;
  std::vector<std::string> replays{};  ///< paths
  const Game* game = nullptr;          ///< these two are of the new match
  MatchSetup setup{};

  int players = 0;  ///< how many seats made-up input may join
  /// Made-up input stops at this tick of a match, or else after half an hour of it.
  std::optional<Tick> longest{};
  Metadata labels{};  ///< for `Watch`
};

/// One leg's input, tick by tick.
class LegInput {
 public:
  /// The simulation stands where the leg begins.
  LegInput(const Origins& origins, std::size_t origin, const Leg& leg,
           const Simulation& simulation);

  /// Replaces `record`. False once a replay has no more.
  bool next(const Simulation& simulation, TickRecord& record);
  /// The seat that acts most, or that acted last.
  SeatId lead() const { return improviser_ ? improviser_->lead() : last_to_act_; }
  /// Call it after each tick, for `doubt`.
  void compare(const Simulation& simulation);
  /// Why the replay may not have led where its user thinks. Empty if there is no reason.
  std::string doubt() const;
  /// Throws ReplayError if the replay gave out because it is damaged.
  void require_sound() const;

 private:
  std::optional<Improviser> improviser_;
  std::optional<ReplayReader> reader_;
  std::optional<Comparison> comparison_;
  std::optional<Tick> divergence_;
  SeatId last_to_act_ = 0;
};

}  // namespace reprise::exploring
