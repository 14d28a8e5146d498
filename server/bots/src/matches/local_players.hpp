#pragma once

#include <optional>
#include <vector>

#include "brains/bot.hpp"
#include "hosting/tick_loop.hpp"
#include "matches/local_events.hpp"
#include "matches/local_feed.hpp"
#include "script/script.hpp"

namespace reprise {

class ReplayWriter;

/// Who plays a match that has no sockets, and for how long.
struct LocalPlan {
  std::optional<Script> script;
  std::vector<BrainChoice> brains;
  BotOptions bots;
  /// In all. Without it, a match ends with `script`, or with its brains if they are all scripts
  /// or have all gone.
  std::optional<Tick> ticks;
  std::vector<SeatId> others_seats{};  ///< which the brains leave alone
};

/// A script and brains that play on from wherever a simulation stands. The brains see and act as
/// they would under `serve --step`.
///
/// Brains leave alone the seats that the script uses. They take over the others that are in play,
/// as after a fork, and then join at the lowest that are free.
class LocalPlayers final : hosting::Players {
 public:
  /// Ends a match that nothing else would end.
  static constexpr int longest_seconds = 24 * 60 * 60;

  /// Rejects more brains than there are seats for. The simulation must outlive this.
  LocalPlayers(Simulation& simulation, LocalPlan plan);

  /// Plays as fast as the brains answer, to the end or until `go_on` gives false before a tick.
  /// Records it if there is a writer.
  void play(ReplayWriter* writer, const std::function<bool()>& go_on);
  /// Tells the brains the result, and finishes the recording.
  void finish(ReplayWriter* writer);

  /// For a loop in which others play too.
  void collect(TickRecord& record, bool their_turn) override;
  void after_tick() override;

  bool reached_end() const { return reached_end_; }
  const Simulation& simulation() const { return *simulation_; }
  /// In the order in which they happened.
  const std::vector<Forfeit>& forfeits() const { return forfeits_; }

 private:
  struct Player {
    Bot bot;
    LocalFeed feed;
    std::vector<Observation::Event> events{};  ///< since its last decision
  };

  void seat_brains();
  Tick length() const;
  bool deserted() const;
  void collect_decisions(TickRecord& record);

  Simulation* simulation_;
  LocalPlan plan_;
  std::vector<Player> players_;
  LocalEvents events_;
  Tick first_;
  TickRecord arrivals_;  ///< what seats the brains, on the first tick
  bool reached_end_ = false;
  std::vector<Forfeit> forfeits_;
};

}  // namespace reprise
