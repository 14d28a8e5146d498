#pragma once

#include "hosting/match_parts.hpp"

namespace reprise::hosting {

/// Lets a match's outbox out as the disk takes its ticks. A disk that takes too long is no longer
/// waited for, until it has caught up.
class WriteAhead {
 public:
  explicit WriteAhead(const MatchParts& match) : match_(match) {}

  /// Sends the disk what the outbox needs, and lets out what may leave.
  void commit(Instant now);
  /// From now on everything waits for the disk, however long. A result must not be given twice.
  void insist() { insists_ = true; }

 private:
  void report(HostEvent::Kind kind) const;

  const MatchParts& match_;
  Instant last_commit_{};
  Instant running_time_{};
  bool behind_ = false;
  bool insists_ = false;
};

}  // namespace reprise::hosting
