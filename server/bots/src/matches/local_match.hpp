#pragma once

#include <optional>
#include <vector>

#include "brains/bot.hpp"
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
};

/// Plays on from wherever a simulation stands, as fast as its brains answer. They see and act as
/// they would under `serve --step`.
///
/// Brains leave alone the seats that the script uses. They take over the others that are in play,
/// as after a fork, and then join at the lowest that are free.
class LocalMatch {
 public:
  /// Ends a match that nothing else would end.
  static constexpr int longest_seconds = 24 * 60 * 60;

  /// Rejects more brains than there are seats for. The simulation must outlive this.
  LocalMatch(Simulation& simulation, LocalPlan plan);

  bool done() const { return simulation_->over() || simulation_->ticks() >= last_; }
  /// Plays one tick, and records it if there is a writer.
  void step(ReplayWriter* writer);
  /// Tells the brains the result, and finishes the recording.
  void finish(ReplayWriter* writer);

  const Simulation& simulation() const { return *simulation_; }
  /// In the order in which they happened.
  const std::vector<Forfeit>& forfeits() const { return forfeits_; }

 private:
  struct Player {
    Bot bot;
    LocalFeed feed;
  };

  void seat_brains();
  Tick length() const;
  bool deserted() const;
  void collect_decisions();

  Simulation* simulation_;
  LocalPlan plan_;
  std::vector<Player> players_;
  Tick first_;
  Tick last_ = 0;
  TickRecord record_;
  std::vector<Forfeit> forfeits_;
};

}  // namespace reprise
