#pragma once

#include <functional>
#include <optional>
#include <span>

#include "playback/comparison.hpp"
#include "playback/recorded_setup.hpp"

namespace reprise {

/// These throw ReplayError, but for a tick past the end of a complete replay, which is an
/// InputError. `reader` must have given false from `next`.
[[noreturn]] void refuse_missing_tick(const ReplayReader& reader, Tick tick);
[[noreturn]] void refuse_divergence(Tick tick);
[[noreturn]] void refuse_crash(Tick tick, const std::string& error);

/// Has the game rank each entity for each seat and for a spectator, as a server might.
void ask_snapshot_priorities(const Simulation& simulation);

/// Called before each tick is played, with the first that has diverged so far.
using TickWatcher = std::function<void(Tick tick, std::optional<Tick> divergence)>;

/// Reruns a replay, and compares every tick with the recording.
///
/// A tick's events and actions are the simulation's, after `step` or `seek`.
class ReplayPlayer {
 public:
  /// Throws ReplayError if the replay has no header or is incompatible. `games` must outlive it.
  ReplayPlayer(const Source& source, std::span<const Game> games,
               const PlaybackOptions& options = {});

  void watch_ticks(TickWatcher watcher) { watcher_ = std::move(watcher); }

  /// Plays the next tick, and goes on past a divergence for as long as the match lasts.
  /// Gives false at the end of what can be trusted, or if game code threw.
  bool step();
  /// Settles a tick that was left unchecked, given all that was recorded for it.
  void compare_with(const StateImage& recorded);
  /// Settles it as different, where that is all but certain.
  void presume_different() { conclude_tick(Comparison::Outcome::different); }
  /// Reaches the state after `tick`, from a keyframe where that gives the same as playing from the
  /// start would if nothing diverged on the way. Gives false if the replay ends sooner.
  bool seek(Tick tick);
  /// Moves to the last keyframe with at most `ticks` played that this build can restore, or else to
  /// the start.
  void rewind(Tick ticks);
  /// Moves to a state that this player's simulation has had, which serves where no keyframe does.
  void return_to(const StateImage& state);
  /// As `seek`, but throws unless it gets there and agrees with the recording.
  void reach(Tick tick);
  /// Throws ReplayError if play so far has diverged, or if game code threw.
  void require_faithful() const;

  /// Whether this build can restore the replay's keyframes.
  bool keyframes_fit() const { return keyframes_fit_; }
  const Comparison& comparison() const { return comparison_; }
  /// Of the last tick that was played.
  Comparison::Outcome outcome() const { return outcome_; }
  /// How many of the commands played so far lost fields, or were dropped, to fit this build.
  std::size_t salvaged_commands() const { return salvaged_; }
  /// The first tick that was shown not to match. Seeks never use a keyframe past it.
  std::optional<Tick> divergence() const { return divergence_; }
  /// What game code threw on tick `ticks()`. The simulation is then of no use until a `seek`.
  const std::optional<std::string>& error() const { return error_; }

  /// Whether it has gone on to the tick on which game code threw while recording.
  bool played_fault() const { return fault_record_.has_value(); }

  /// How many ticks have been played.
  Tick ticks() const { return ticks_; }
  /// The input of the last tick that was played or that threw.
  const TickRecord& record() const;
  const Simulation& simulation() const { return simulation_; }
  /// Ends this player's use, to play on from here.
  Simulation take_simulation() && { return std::move(simulation_); }
  ReplayReader& reader() { return reader_; }
  const ReplayHeader& header() const { return reader_.header(); }

  /// The state's hash as the recorded description sees it.
  std::uint64_t hash() const { return comparison_.hash(); }

 private:
  bool play(const TickRecord& record);
  void conclude_tick(Comparison::Outcome outcome);
  bool load_keyframe();

  ReplayReader reader_;
  Simulation simulation_;
  Comparison comparison_;
  TickWatcher watcher_;
  bool keyframes_fit_;
  bool commands_fit_;
  Tick ticks_ = 0;
  Comparison::Outcome outcome_ = Comparison::Outcome::unchecked;
  Tick unproved_since_ = 0;  ///< until a divergence, the tick after the last that matched
  std::size_t salvaged_ = 0;
  std::optional<TickRecord> fault_record_;
  std::optional<Tick> divergence_;
  std::optional<std::string> error_;
};

}  // namespace reprise
