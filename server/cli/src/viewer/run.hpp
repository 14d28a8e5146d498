#pragma once

#include <unordered_map>

#include "described/state_view.hpp"
#include "playback/player.hpp"
#include "viewer/viewer_messages.hpp"

namespace reprise::viewer {

/// Called as a replay is read from end to end.
using Progress = std::function<void(Tick)>;

/// One telling of a match, in which any tick can be reached.
class Run {
 public:
  virtual ~Run() = default;

  /// Moves to the state after a tick, which is less than `ticks`. It is quickest for the next one.
  /// What the tick draws is added to `sketch`.
  virtual void seek(Tick tick, Sketch* sketch) = 0;

  virtual const ReplayHeader& header() const = 0;
  virtual const Description& description() const = 0;
  virtual Maps maps() const = 0;

  // Of the tick that it is on.
  virtual const TickRecord& record() const = 0;
  virtual TableView table(std::size_t index) const = 0;
  virtual std::uint64_t hash() const = 0;
  /// Another than that of the `seek`, if only keyframes tell the state.
  virtual Tick state_tick() const = 0;
  /// Null if the state is read from the file, which then has no events or actions to tell of.
  virtual const Simulation* simulation() const { return nullptr; }

  StateView state() const;

  Tick ticks = 0;
  Marks marks;
  /// The last player of each controller and pawn, which an event may name after it has gone.
  std::unordered_map<std::uint32_t, std::string> names;

 protected:
  void mark(std::string_view kind, Tick tick);
  void mark_seat_changes(Tick tick);
};

/// What this build makes of a replay's input, up to `most` ticks. Past a divergence that is not
/// what was recorded. Throws ReplayError if it cannot play the replay.
std::unique_ptr<Run> rerun(const Source& source, std::span<const Game> games,
                           const PlaybackOptions& options, Tick most, const Progress& progress);

/// The states that a file holds, with no game: each tick's if it is traced, and otherwise the last
/// keyframe's. It has no ticks if it holds no state.
std::unique_ptr<Run> recorded_run(const Source& source, const Progress& progress);

}  // namespace reprise::viewer
