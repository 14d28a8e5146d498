#pragma once

#include <deque>
#include <functional>

#include "codec/bytes.hpp"
#include "reprise/simulation.hpp"

namespace reprise {

/// A rollback client's copy of the server's match. It plays the server's records, and moves on only
/// where it reaches the server's hash, so what it shows is never wrong.
class ConfirmedMatch {
 public:
  /// Rejects a setup that the game does not take.
  ConfirmedMatch(const Game& game, const MatchSetup& setup, std::string match_id);

  /// These two take a message's payload, and throw DecodeError. This one rejects a state that this
  /// build cannot hold.
  void take_keyframe(ByteView payload);
  /// False unless they follow on from the records that it has, and there is room.
  bool take_records(Tick first, Tick end, ByteView payload);

  enum class Outcome : std::uint8_t { nothing_due, agreed, desynced };
  /// Plays the next batch, if it ends within so many ticks. `stepped` comes after each of its
  /// ticks. After a desync the state is as it was, and nothing is due until a keyframe.
  Outcome play_next(Tick ticks, const std::function<void(const TickRecord&)>& stepped);
  /// Gives up on the records that wait, until a keyframe.
  void give_up();

  bool has_state() const { return has_state_; }
  bool wants_keyframe() const { return wants_keyframe_; }
  const Simulation& simulation() const { return simulation_; }
  /// Those that have come and are yet to be played, from the simulation's next tick on.
  const std::deque<TickRecord>& waiting() const { return waiting_; }
  /// The first tick whose record has not come.
  Tick end() const { return simulation_.ticks() + static_cast<Tick>(waiting_.size()); }
  /// Of the last desync: what went wrong, and the file that explains it.
  const std::string& fault() const { return fault_; }
  Bytes take_report() { return std::move(report_); }

 private:
  struct Batch {
    Tick end = 0;
    std::uint32_t hash = 0;
  };

  void write_report(Tick first, Tick played);

  Simulation simulation_;
  std::string match_id_;
  bool has_state_ = false;
  bool wants_keyframe_ = true;
  std::deque<TickRecord> waiting_;
  std::deque<Batch> batches_;
  Snapshot agreed_;
  /// After each tick of the batch. Playing it again might not give the same, which is the fault.
  std::vector<Snapshot> trail_;
  std::string fault_;
  Bytes report_;
};

}  // namespace reprise
