#pragma once

#include <functional>
#include <limits>
#include <optional>

#include "hosting/pacing.hpp"
#include "reprise/simulation.hpp"

namespace reprise::hosting {

/// Those who play a match: a server's clients, or a script and brains in this process.
class Players {
 public:
  virtual ~Players() = default;

  /// Whether all have said what they do on the next tick. On tick 0, whether all have joined.
  virtual bool ready() const { return true; }
  /// Adds what is due to the next tick's record. It is `their_turn` if the pacing takes input.
  virtual void collect(TickRecord& record, bool their_turn) = 0;
  virtual void after_tick() {}
  /// Tells them how the match stands.
  virtual void show() {}
};

/// The one loop that plays new ticks, whoever plays and at whatever pace.
class TickLoop {
 public:
  /// Steps the simulation, and records the tick if anything does.
  using Step = std::function<void(const TickRecord&)>;

  /// It ends when the game does, or once `limit` ticks have been played in all.
  TickLoop(const Simulation& simulation, Pacing& pacing, Players& players, Step step,
           std::optional<Tick> limit)
      : simulation_(simulation),
        pacing_(pacing),
        players_(players),
        step_(std::move(step)),
        limit_(limit.value_or(std::numeric_limits<Tick>::max())) {}

  /// False if no tick is due.
  bool play_next();
  void stop() { limit_ = simulation_.ticks(); }
  bool over() const { return simulation_.over() || simulation_.ticks() >= limit_; }

 private:
  const Simulation& simulation_;
  Pacing& pacing_;
  Players& players_;
  Step step_;
  Tick limit_;
  TickRecord record_;
};

}  // namespace reprise::hosting
