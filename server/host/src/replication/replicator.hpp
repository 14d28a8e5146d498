#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "replication/interest.hpp"
#include "reprise/state/handles.hpp"
#include "snapshot/delta.hpp"

namespace reprise {

class Simulation;

/// How much snapshot payload a connection may be sent. What does not fit waits for a later
/// snapshot. The match's own state and the connection's own players are sent whatever they cost.
struct ByteBudget {
  std::uint32_t per_snapshot = 1000;  ///< 0 for no limit, which step mode needs
  std::uint32_t burst = 16'000;       ///< how much unspent budget is saved up, as for a new level
};

/// What one connection is shown of a match, and what it is known to have.
/// A new connection needs a new feed.
class Feed {
 public:
  /// No seats make a spectator. On a link that is not `lossy`, all that is encoded must be sent,
  /// and counts as acknowledged at once.
  explicit Feed(std::vector<SeatId> seats = {}, bool lossy = false, ByteBudget budget = {});

  /// The client has decoded the snapshot of this tick. A tick that it was not sent does nothing.
  void acknowledge(Tick tick);
  /// No capture before this one can be its baseline again.
  std::uint64_t oldest_needed() const { return acknowledged_; }
  /// How many rows the last snapshot left out of date or unsent, to fit the budget.
  std::size_t stale_rows() const { return stale_rows_; }

 private:
  friend class Replicator;
  struct Sent {
    Tick tick = 0;
    bool joining = false;  ///< it had no baseline, and no more than the usual budget
    std::optional<std::uint8_t> choice = std::nullopt;  ///< into `choices_`; none for every row
    std::uint64_t capture = 0;                          ///< counts from 1
  };
  struct Choice {
    std::uint64_t capture = 0;
    VisibleRows rows;
  };

  const VisibleRows& rows_of(const Sent& sent) const;
  /// Invalidates what `rows_of` gave.
  VisibleRows& choose_rows(Sent& sent);
  std::size_t allowance() const;
  std::size_t recovery_allowance() const;

  std::vector<SeatId> seats_;
  bool lossy_;
  ByteBudget budget_;
  std::int64_t credit_;
  std::uint64_t acknowledged_ = 0;
  Tick acknowledged_tick_ = 0;
  std::uint64_t previous_ = 0;  ///< the last capture sent
  std::vector<Sent> sent_{snapshot_history};
  std::vector<Choice> choices_;
  /// From a snapshot that leaves rows waiting, until none that did can be a baseline.
  std::optional<Backlog> backlog_;
  std::uint64_t first_baseline_ = 0;  ///< what earlier snapshots held is no longer known
  std::size_t stale_rows_ = 0;
};

/// Encodes one match's replicated state for its connections, as docs/replication.md lays out.
/// Rows are compared and encoded once for each baseline in use, however many feeds share it.
class Replicator {
 public:
  /// The simulation must outlive this, and stay where it is.
  explicit Replicator(const Simulation& simulation);
  Replicator(Replicator&&) noexcept;
  Replicator& operator=(Replicator&&) noexcept;
  ~Replicator();

  /// The state after the last tick played, for this feed. Call it on the same ticks for all feeds:
  /// each new tick takes one place in the history. A second call on one tick has no baseline.
  /// Before the first step, the state is labelled as tick 2^32 - 1.
  Delta encode(Feed& feed);
  /// Gives up the captures that are older than every feed's `oldest_needed`. It is never required,
  /// but with good links a match then keeps two or three, and not the whole history.
  void forget_before(std::uint64_t capture);

 private:
  Holding holding(const Feed& feed, std::uint64_t capture) const;
  std::span<const std::byte> write(Feed& feed, std::uint64_t baseline, bool continues);
  std::span<const std::byte> write_again(const Feed& feed);
  void start_backlog(Feed& feed, std::uint64_t baseline, bool continues);

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace reprise
