#pragma once

#include <array>

#include "checks/verify.hpp"

namespace reprise {

/// How two replays differ. Each pair holds the first's side, then the second's.
struct ReplayDifference {
  template <class T>
  using Pair = std::array<T, 2>;

  struct Option {
    std::string name;
    Pair<std::string> values;
  };
  struct Input {
    Tick tick = 0;
    Pair<std::vector<std::string>> lines;  ///< those that the other lacks, or all if none do
  };
  struct State {
    Tick tick = 0;
    /// Later than `tick` if only keyframes could tell. None if nothing could.
    std::optional<Tick> fields_tick;
    StateDifference difference;
    Tick since = 0;  ///< earlier than `tick` if the ticks before it could not be compared
  };

  bool any() const {
    return !setup.empty() || input || state || lengths_differ || !client_fault.empty();
  }

  std::vector<Option> setup;
  std::optional<Input> input;
  std::optional<State> state;
  bool lengths_differ = false;  ///< one goes on past the other's proper end
  std::string client_fault;     ///< from a desync report, if none of its states differs
  Pair<ReplaySummary> files;
  Pair<std::optional<MatchResult>> results;
  Coverage coverage{};  ///< `missing` is what only the first has, and `added` only the second
};

/// Compares as far as both can be trusted. The games serve only to find the states of ticks that
/// have no keyframe. Throws ReplayError if a replay has no header.
ReplayDifference diff_replays(const Source& first, const Source& second,
                              std::span<const Game> games,
                              const std::vector<std::string>& ignored = {});

bool is_desync_report(const Source& source);
/// Sets a rollback client's report against the server's replay of that match, as the second of two.
/// Throws InputError if they are of two matches, and ReplayError if either is of no use.
ReplayDifference diff_desync(const Source& replay, const Source& report,
                             std::span<const Game> games,
                             const std::vector<std::string>& ignored = {});

}  // namespace reprise
