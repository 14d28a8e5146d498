#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "brains/bot.hpp"
#include "matches/delay_histogram.hpp"
#include "reprise/client.hpp"

namespace reprise {

struct SwarmPlan {
  ClientOptions client;             ///< for every bot, but for `players`
  std::vector<BrainChoice> brains;  ///< one for each bot, with its name
  std::optional<SeatId> first_seat;
  BotOptions bots;
  std::uint64_t seed = 0;
  std::optional<double> seconds;  ///< leave after so long
};

struct SwarmReport {
  double seconds = 0;
  double bot_seconds = 0;  ///< the time that each has been in a match, summed
  std::size_t joined = 0;
  std::size_t playing = 0;
  std::size_t failed = 0;
  std::size_t matches = 0;
  Tick ticks = 0;     ///< the most that a bot has seen played
  ClientStats total;  ///< of the counts
  DelayHistogram round_trip;
  DelayHistogram input_delay;
  std::vector<Forfeit> forfeits;
  std::optional<MatchResult> result;  ///< of the first bot's match, at the end
};

/// Any may be empty.
struct SwarmObserver {
  std::function<void(const SwarmReport&)> progress;  ///< about ten times a second
  std::function<void(const Forfeit&)> forfeited;
  /// A bot could not join, or lost its match. Each reason is told once.
  std::function<void(const std::string& reason)> failed;
  /// A bot plays by snapshots, and not by rollback. Each reason is told once.
  std::function<void(const std::string& reason)> fell_back{};
  std::function<void(std::span<const std::byte> report)> desynced{};
};

/// Plays many bots on this thread until their matches end, the time is up or Ctrl-C comes.
/// If the first cannot join, the others do not try.
SwarmReport play_swarm(const SwarmPlan& plan, const SwarmObserver& observer);

}  // namespace reprise
