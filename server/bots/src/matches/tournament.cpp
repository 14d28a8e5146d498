#include "matches/tournament.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>
#include <thread>
#include <tuple>

#include "file/writer.hpp"
#include "io/files.hpp"
#include "io/quantities.hpp"
#include "matches/local_players.hpp"
#include "process/interrupt.hpp"
#include "reprise/io_error.hpp"
#include "reprise/math/random.hpp"

namespace reprise {
namespace {

/// How well a player did: greater is better. A score ranks players only if the mode named no
/// winner, or among those who lost.
struct Placing {
  bool stayed = false;
  bool won = false;
  std::int32_t score = 0;

  auto rank() const { return std::tuple(stayed, won, stayed && !won ? score : 0); }
};

Placing placing_of(const Standing& standing) {
  return {!standing.forfeited, standing.won && !standing.forfeited, standing.score};
}

Placing placing_at(const MatchResult& result, std::size_t seat) {
  const auto best = std::ranges::find(result.standings, std::optional(static_cast<SeatId>(seat)),
                                      &Standing::seat);
  return best == result.standings.end() ? Placing{} : placing_of(*best);
}

void count_outcome(Tally& tally, const Placing& own, const Placing& rival) {
  if (own.rank() == rival.rank()) {
    ++tally.draws;
  } else {
    ++(own.rank() > rival.rank() ? tally.wins : tally.losses);
  }
}

class Tournament {
 public:
  Tournament(const Game& game, const TournamentPlan& plan, std::size_t players)
      : game_(&game), plan_(&plan), schedule_(plan.brains.size(), players, plan.games) {
    result_.players = players;
    result_.entrants.resize(plan.brains.size());
    result_.head_to_head.assign(plan.brains.size(), std::vector<Tally>(plan.brains.size()));
  }

  void work(const std::function<void()>& game_done) {
    try {
      for (std::uint32_t number = next_++; number < plan_->games && !failed_; number = next_++) {
        play(number);
        game_done();
      }
    } catch (...) {
      if (!failed_.exchange(true)) {
        failure_ = std::current_exception();
      }
    }
  }

  TournamentResult result() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    return result_;
  }

 private:
  void play(std::uint32_t number) {
    const std::vector<std::size_t> seating = schedule_.seating(number);
    LocalPlan local{.bots = plan_->bots, .ticks = plan_->ticks};
    for (const std::size_t brain : seating) {
      local.brains.push_back(plan_->brains[brain]);
    }
    MatchSetup setup = plan_->setup;
    setup.seed += number;
    Simulation simulation(*game_, setup);
    LocalPlayers match(simulation, std::move(local));
    try {
      play_and_record(match, number);
    } catch (const ContractError& error) {
      fail("game " + std::to_string(number) + " (seed " + std::to_string(setup.seed) +
           "): " + error.what());
    }
    count(number, seating, match);
  }

  void play_and_record(LocalPlayers& match, std::uint32_t number) const {
    if (plan_->record.empty()) {
      play_to_end(match, nullptr);
      return;
    }
    std::string digits = std::to_string(number);
    digits.insert(0, std::to_string(plan_->games - 1).size() - digits.size(), '0');
    OutputFile file(plan_->record / ("game-" + digits + ".rpl"));
    ReplayWriter writer(match.simulation(), [&file](ByteView bytes) { file.write(bytes); });
    play_to_end(match, &writer);
    file.close();
  }

  void play_to_end(LocalPlayers& match, ReplayWriter* writer) const {
    match.play(writer, [this] {
      throw_if_interrupted();
      return !failed_;
    });
    match.finish(writer);
  }

  /// Only sums and a minimum, so the order in which games end makes no difference.
  void count(std::uint32_t number, const std::vector<std::size_t>& seating,
             const LocalPlayers& match) {
    const MatchResult outcome = match.simulation().result();
    const bool somebody_lost =
        outcome.standings.size() < seating.size() + plan_->setup.bots ||
        std::ranges::any_of(
            outcome.standings, [](const Standing& each) { return !placing_of(each).won; });
    const std::lock_guard lock(mutex_);
    result_.ticks += match.simulation().ticks();
    for (std::size_t seat = 0; seat < seating.size(); ++seat) {
      const Placing own = placing_at(outcome, seat);
      Placing best_rival;
      for (const Standing& standing : outcome.standings) {
        if (standing.seat != seat && placing_of(standing).rank() > best_rival.rank()) {
          best_rival = placing_of(standing);
        }
      }
      TournamentResult::Entrant& entrant = result_.entrants[seating[seat]];
      entrant.total_score += own.score;
      if (own.won && somebody_lost) {
        ++entrant.tally.wins;  // alone, or as one of a team
      } else if (own.stayed) {
        count_outcome(entrant.tally, own, best_rival);
      } else {
        ++entrant.tally.losses;
      }
      for (std::size_t other = 0; other < seating.size(); ++other) {
        if (other != seat) {
          count_outcome(result_.head_to_head[seating[seat]][seating[other]], own,
                        placing_at(outcome, other));
        }
      }
    }
    for (const Forfeit& forfeit : match.forfeits()) {
      TournamentResult::Entrant& entrant = result_.entrants[seating[forfeit.seat]];
      if (entrant.forfeits++ == 0 || number < entrant.first_forfeit_game) {
        entrant.first_forfeit = forfeit;
        entrant.first_forfeit_game = number;
      }
    }
  }

  const Game* game_;
  const TournamentPlan* plan_;
  Schedule schedule_;
  std::atomic<std::uint32_t> next_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  std::mutex mutex_;
  TournamentResult result_;
};

std::size_t players_in_each_game(const Game& game, const TournamentPlan& plan) {
  const auto seats = static_cast<std::size_t>(Simulation(game, plan.setup).seat_count());
  const std::size_t most = std::min(seats, plan.brains.size());
  if (plan.players > most) {
    reject("--players: " + std::to_string(plan.players) + " is too many for " +
           counted(plan.brains.size(), "brain") + " and " + counted(seats, "seat"));
  }
  return plan.players == 0 ? most : plan.players;
}

/// Moves an earlier tournament's replays aside, so that they are neither lost nor mixed in.
void prepare_folder(const TournamentPlan& plan) {
  namespace fs = std::filesystem;
  const fs::path& folder = plan.record;
  if (std::error_code error; !fs::create_directories(folder, error) && error) {
    throw IoError("cannot make the folder " + quoted_path(folder.string()), error.value());
  }
  std::vector<fs::path> earlier;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == ".rpl" && file.filename().native().starts_with("game-") &&
        file.stem().native().find_first_not_of("0123456789", 5) == std::string::npos) {
      earlier.push_back(file);
    }
  }
  if (earlier.empty()) {
    return;
  }
  fs::path aside;
  for (int number = 1; aside.empty() || fs::exists(aside); ++number) {
    aside = folder / ("earlier-" + std::to_string(number));
  }
  fs::create_directory(aside);
  for (const fs::path& file : earlier) {
    fs::rename(file, aside / file.filename());
  }
  plan.warn("moved an earlier tournament's " + counted(earlier.size(), "replay") + " to " +
            quoted_path(aside.string()));
}

void shuffle_order(std::vector<std::size_t>& items, Random& random) {
  for (std::size_t left = items.size(); left > 1; --left) {
    std::swap(items[left - 1], items[random.below(left)]);
  }
}

}  // namespace

Schedule::Schedule(std::size_t brains, std::size_t players, std::uint32_t games) {
  std::vector<char> chosen(brains);
  std::fill_n(chosen.begin(), players, 1);
  do {
    if (groups_.size() == games) {
      reject("--games: " + std::to_string(games) + " is too few for every group of " +
             std::to_string(players) + " among " + counted(brains, "brain") +
             " to meet; play more, or change --players");
    }
    std::vector<std::size_t>& group = groups_.emplace_back();
    for (std::size_t brain = 0; brain < brains; ++brain) {
      if (chosen[brain] != 0) {
        group.push_back(brain);
      }
    }
  } while (std::ranges::prev_permutation(chosen).found);
}

std::vector<std::size_t> Schedule::seating(std::uint32_t game) const {
  std::vector<std::size_t> ring = groups_[game % groups_.size()];
  const std::size_t meeting = game / groups_.size();
  // In a lap of as many meetings as seats, a ring of the brains turns once past the seats. Each lap
  // after the first has its own order in the ring, and its own places for the seats around it.
  std::vector<std::size_t> seats(ring.size());
  std::iota(seats.begin(), seats.end(), 0);
  if (const std::size_t lap = meeting / ring.size(); lap > 0 && ring.size() > 2) {
    Random random(lap, game % groups_.size());
    shuffle_order(ring, random);
    shuffle_order(seats, random);
  }
  for (std::size_t& seat : seats) {
    seat = ring[(seat + meeting) % ring.size()];
  }
  return seats;
}

TournamentResult play_tournament(const Game& game, const TournamentPlan& plan,
                                 const std::function<void()>& game_done) {
  Tournament tournament(game, plan, players_in_each_game(game, plan));
  if (!plan.record.empty()) {
    prepare_folder(plan);
  }
  {
    std::vector<std::jthread> workers(std::min<std::size_t>(plan.jobs, plan.games));
    for (std::jthread& worker : workers) {
      worker = std::jthread([&] { tournament.work(game_done); });
    }
  }
  return tournament.result();
}

}  // namespace reprise
