#pragma once

#include <optional>

#include "packed/sent_records.hpp"
#include "reprise/simulation.hpp"

namespace reprise {

/// What a match's rollback clients are sent: its setup, keyframes, and the latest records. While it
/// has no such client it keeps nothing. What it packs, it packs once for all who need the same.
class RecordLog {
 public:
  explicit RecordLog(const Simulation& simulation) : simulation_(simulation) {}

  /// Call it after each tick.
  void add(const TickRecord& record);
  /// With none, it forgets all, and keeps no more until the next keyframe.
  void forget_before(std::optional<Tick> tick);

  const Bytes& setup();
  /// These two give the hash and what leads to it, and last until the next call of either.
  ByteView keyframe();
  /// `first` is a tick that has been played, and not forgotten.
  ByteView records_from(Tick first);

  Tick ticks() const { return simulation_.ticks(); }
  int tick_rate() const;

 private:
  /// False if `packed_` holds this already. Otherwise it starts it.
  bool start_packing(Tick first);

  const Simulation& simulation_;
  Bytes setup_;
  bool keeping_ = false;
  std::vector<TickRecord> records_;  ///< the first `count_` lead up to now; the rest are spare
  std::size_t count_ = 0;
  SentRecordPacker packer_;
  Bytes packed_;
  std::optional<std::pair<Tick, Tick>> packed_span_;  ///< empty for a keyframe
};

}  // namespace reprise
