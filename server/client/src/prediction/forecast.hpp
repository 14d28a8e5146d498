#pragma once

#include <deque>

#include "prediction/steady_scene.hpp"

namespace reprise {

/// Plays a simulation on from a state that is known, through guessed records, and goes back when a
/// guess changes. Snapshot clients do so with their own pawns, and rollback clients with the match.
///
/// The last tick is played with input that may still grow, so that a key shows in the next picture.
/// To change that tick alone costs one step.
class Forecast {
 public:
  /// Where the guesses come from, and who hears of what they lead to.
  class Guide {
   public:
    virtual ~Guide() = default;
    virtual void guess(Tick tick, TickRecord& record) const = 0;
    /// It has gone back by `count` ticks, to just before this one.
    virtual void went_back(Tick /*to*/, Tick /*count*/, bool /*for_last_tick*/) {}
    virtual void stepped(const Simulation& /*simulation*/) {}
  };
  struct Goal {
    Tick ticks = 0;
    Tick skipped = 0;           ///< new ones that took no time, and are faded in as a correction is
    std::optional<Tick> clock;  ///< none while the client's clock stands
  };
  enum class Actors : std::uint8_t { all, pawns };

  Forecast(int tick_rate, Actors drawn) : drawn_(drawn), scene_(tick_rate) {}

  /// The known state has moved on by this record. Call `rebase` when it has stopped.
  void confirm(const TickRecord& record);
  /// Unless the records that were confirmed lead to it, and were guessed right, it starts again.
  void rebase(const Simulation& known, bool follows_from_confirmed);

  /// False if nothing has changed.
  bool play_to(Simulation& simulation, const Goal& goal, Guide& guide, Instant now);

  /// What game code threw, if it did. Then the forecast is the known state, until the next.
  const std::string& error() const { return error_; }
  const SteadyScene& scene() const { return scene_; }
  /// Of the last `play_to`.
  SteadyScene::Checked checked() const { return checked_; }
  /// Forgets what was drawn.
  void clear();

 private:
  using Places = std::vector<SteadyScene::Placed>;

  std::size_t count_right(const Guide& guide);
  void step_to(Simulation& simulation, Tick ticks, std::optional<Tick> revised_at, Guide& guide);
  void list(const Simulation& simulation, Places& places) const;

  Actors drawn_;
  Snapshot known_;
  Tick known_ticks_ = 0;
  EntityId settled_;
  std::deque<TickRecord> guesses_;  ///< from `known_ticks_` on
  bool starts_again_ = true;
  std::string error_;

  Tick ticks_ = 0;
  std::optional<Tick> moved_at_;  ///< the clock when `ticks_` last changed
  Snapshot before_last_;
  std::optional<Tick> shown_ticks_;  ///< of `before_`
  TickRecord record_;
  Places before_;
  Places after_;
  Places revised_;
  SteadyScene scene_;
  SteadyScene::Checked checked_;
};

}  // namespace reprise
