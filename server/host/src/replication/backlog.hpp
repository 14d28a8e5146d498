#pragma once

#include <bit>

#include "replication/portraits.hpp"
#include "replication/ranking.hpp"

namespace reprise {

/// A place in a queue. The largest is served first: one that is not deferred, then the largest
/// claim, then the lowest key. As one number, it sorts without branches.
class Turn {
 public:
  Turn(std::uint32_t key, float claim, bool deferred = false)
      : order_((std::uint64_t{deferred ? 0U : 1U} << 63U) |
               (std::uint64_t{std::bit_cast<std::uint32_t>(claim)} << 32U) | ~key) {}

  std::uint32_t key() const { return ~static_cast<std::uint32_t>(order_); }
  float claim() const {
    return std::bit_cast<float>(static_cast<std::uint32_t>(order_ << 1U >> 33U));
  }
  bool operator<(const Turn& other) const { return order_ < other.order_; }

 private:
  std::uint64_t order_;
};

/// How what one client holds falls short of the match. An entity that is in neither of its lists
/// has not changed since the baseline, and the client has it.
struct Backlog {
  /// An entity that has changed since the baseline, or since it was last sent.
  struct Entry {
    struct Version {
      std::uint64_t capture = 0;  ///< the first snapshot that held it
      PortraitPointer portrait;
    };

    const PortraitPointer& last_sent() const {
      return since.empty() ? in_baseline : since.back().portrait;
    }
    void note_sent(PortraitPointer portrait, std::uint64_t capture);
    /// Drops the versions that no baseline can have any more.
    void move_baseline(std::uint64_t baseline, std::uint64_t capture);

    PortraitPointer in_baseline;
    std::vector<Version> since;      ///< which are repeated until they are acknowledged
    std::uint64_t stale_tables = 0;  ///< as `EntityChange::tables`
    float claim = 0;
  };

  void stop_awaiting(std::uint32_t key);

  bool lossy = false;
  std::uint64_t followed = 0;      ///< the last capture that it has taken in
  std::uint64_t last_trimmed = 0;  ///< the last snapshot that left anything waiting
  Ranking::Viewer viewer;
  boost::unordered_flat_map<std::uint32_t, Entry> entries;

  /// The entities that the client lacks, with their tables. A level may have thousands, so no
  /// snapshot looks at them all.
  boost::unordered_flat_map<std::uint32_t, std::uint64_t> arrivals;
  std::vector<Turn> arrival_turns;  ///< a heap, which may still name some that have gone
  std::size_t arriving_rows = 0;
  std::size_t snapshots_since_ranking = 0;
  std::size_t snapshots_between_rankings = 1;
};

}  // namespace reprise
