#pragma once

#include <memory>
#include <optional>

#include "file/framing.hpp"
#include "file/status.hpp"
#include "file/writer.hpp"
#include "io/source.hpp"
#include "reprise/users.hpp"

namespace reprise {

/// How a complete replay ends.
struct Ending {
  Tick ticks = 0;
  std::uint64_t hash = 0;
  MatchResult result;
  std::optional<Fault> fault;
};

/// Reads a replay tick by tick, a chunk at a time, and needs no game. It gives only ticks that can
/// be trusted, and then says why it stopped.
class ReplayReader {
 public:
  /// Throws ReplayError if there is no header to read.
  explicit ReplayReader(Source source);
  ReplayReader(ReplayReader&&) noexcept;
  ReplayReader& operator=(ReplayReader&&) noexcept;
  ~ReplayReader();

  const ReplayHeader& header() const;

  /// Has a server's notes passed on as reading meets them, some of them twice.
  void on_note(NoteHandler handler);

  /// Moves to the next tick, or gives false if there is none.
  bool next();
  /// How many ticks have been read. The current one is `ticks() - 1`.
  Tick ticks() const;
  const TickRecord& record() const;
  /// Whether a state hash agrees with as much of the current tick's as was recorded.
  bool matches(std::uint64_t hash) const;
  /// The low half of the current tick's hash.
  std::uint32_t short_hash() const;
  /// The state after the current tick, if a keyframe lies here. Null otherwise.
  const StateImage* keyframe() const;
  /// The same from a keyframe or a trace. A trace leaves tables that are not hashed empty.
  std::optional<StateImage> recorded_state();

  /// Once `next` has given false: ok, incomplete, damaged or incompatible.
  ReplayStatus status() const;
  /// What is wrong and where, unless the status is ok.
  const std::string& problem() const;
  /// Once `next` has given false: where the good prefix ends.
  AppendPoint append_point() const;

  /// Found from the back of the file, at any time. None if it is not there or not intact.
  const std::optional<Ending>& ending();
  /// In order. From the closing index, or else from one pass over the file.
  const std::vector<IndexEntry>& keyframes();
  /// Moves to the last sound keyframe with at most `ticks` ticks played, or else to the start.
  /// At a keyframe, `keyframe` and `matches` work, and `record` is empty.
  void seek(Tick ticks);

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// What one pass over a replay finds, with no game.
struct ReplaySummary {
  struct Stay {
    SeatId seat = 0;
    std::string name;
    Tick joined = 0;
    std::optional<Tick> left;
    std::uint32_t commands = 0;  ///< of text, and typed
    std::string user{};          ///< as it is recorded
    bool forfeited = false;
  };

  ReplayStatus status = ReplayStatus::ok;
  std::string problem;
  Tick ticks = 0;  ///< that can be trusted
  std::uint64_t entries = 0;
  std::vector<Stay> players;         ///< one for each join, in order
  std::optional<Tick> last_absence;  ///< the last tick on which a player dropped or came back
};

/// What a replay says of a user. Text that makes no sense gives an empty one.
User recorded_user(std::string_view text);

/// Reads from the start to as far as can be trusted.
ReplaySummary summarise(ReplayReader& reader);

}  // namespace reprise
