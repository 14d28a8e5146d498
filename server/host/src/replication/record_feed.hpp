#pragma once

#include "replication/record_log.hpp"

namespace reprise {

/// One rollback client's place in a `RecordLog`.
///
/// Where messages can be lost, each repeats all that the client has not acknowledged, so a loss
/// stalls nothing. What has piled up goes reliably and is not repeated, so a client that falls
/// behind costs the match neither time nor memory.
class RecordFeed {
 public:
  struct Batch {
    std::optional<Tick> first;  ///< none for a keyframe
    ByteView payload;
    bool reliable = false;
  };

  /// It is sent at most one a second.
  void ask_for_keyframe() { owes_keyframe_ = true; }
  bool owes_keyframe() const { return owes_keyframe_; }
  /// The client has had this tick.
  void acknowledge(Tick tick);
  /// None if there is nothing to send.
  std::optional<Batch> next(RecordLog& log, bool lossy);
  std::optional<Tick> first_needed() const { return assured_; }

 private:
  bool owes_keyframe_ = true;
  Tick keyframe_allowed_from_ = 0;
  std::optional<Tick> assured_;  ///< the client has, or will have, all ticks before this
  Tick sent_ = 0;
};

}  // namespace reprise
