#pragma once

// Holds what a simulated player sent and heard against the replay. All of these throw Violation.

#include "io/source.hpp"
#include "simulated_player.hpp"

namespace reprise::test {

/// Each command is in the replay once and in order; if `some_may_be_lost`, at most once.
void check_commands(const SimulatedPlayer& player, std::span<const TickRecord> records,
                    bool some_may_be_lost, const std::string& who);

/// The events that a replay's match sent, made by playing it again.
class SentEvents {
 public:
  SentEvents(const Source& replay, std::span<const Game> games);

  /// From its join on, it had each reliable one once and in order, and no droppable one twice.
  /// Gives the number of reliable ones.
  std::size_t check(const SimulatedPlayer& player, Tick joined, const std::string& who) const;

 private:
  struct Sent {
    Tick tick = 0;
    bool droppable = false;
    std::vector<SeatId> seats;  ///< empty for all
    std::string name;
    Bytes packed;
  };
  std::vector<Sent> sent_;
};

}  // namespace reprise::test
