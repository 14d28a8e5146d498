#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "brains/bot.hpp"
#include "matches/ratings.hpp"
#include "reprise/game.hpp"
#include "reprise/setup.hpp"

namespace reprise {

/// Who sits where in each game. Every group of `players` brains meets in turn. Over its
/// meetings each member has each seat as often, among other partners and neighbours.
class Schedule {
 public:
  /// Rejects too few games for every group to meet.
  Schedule(std::size_t brains, std::size_t players, std::uint32_t games);

  /// The brain in each seat.
  std::vector<std::size_t> seating(std::uint32_t game) const;

 private:
  std::vector<std::vector<std::size_t>> groups_;
};

struct TournamentPlan {
  MatchSetup setup;  ///< game N plays with this seed plus N
  std::vector<BrainChoice> brains;
  BotOptions bots;
  std::uint32_t games = 100;
  std::size_t players = 0;  ///< brains in each game; 0 for as many as have a seat
  std::optional<Tick> ticks;
  std::size_t jobs = 1;
  std::filesystem::path record;  ///< a folder for the replays; empty to keep none
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

struct TournamentResult {
  struct Entrant {
    Tally tally;
    std::int64_t total_score = 0;
    std::uint64_t forfeits = 0;
    std::optional<Forfeit> first_forfeit;
    std::uint32_t first_forfeit_game = 0;
  };

  std::size_t players = 0;
  std::uint64_t ticks = 0;
  std::vector<Entrant> entrants;  ///< in the order of the brains
  HeadToHead head_to_head;
};

/// The result does not depend on `jobs`. `game_done` is called from any thread.
TournamentResult play_tournament(const Game& game, const TournamentPlan& plan,
                                 const std::function<void()>& game_done);

}  // namespace reprise
