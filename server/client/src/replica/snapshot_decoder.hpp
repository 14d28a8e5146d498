#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "reprise/replica.hpp"

namespace reprise {

/// The most packed state that a server can make one replica hold.
inline constexpr std::size_t max_replica_bytes = std::size_t{256} << 20;

/// A client's end of a `Feed`: the newest replica, and the older ones that may yet be baselines.
class SnapshotDecoder {
 public:
  explicit SnapshotDecoder(Replica empty = {});

  /// False, with nothing changed, for a snapshot that is no newer than the last or whose baseline
  /// is not held. Throws DecodeError, with nothing changed, for a malformed payload.
  bool decode(Tick tick, std::optional<Tick> baseline, std::span<const std::byte> payload);

  bool has_snapshot() const { return !held_.empty(); }
  /// Valid until the next `decode`.
  const Replica& newest() const { return held_.empty() ? empty_ : held_.back(); }

 private:
  Replica empty_;
  std::vector<Replica> held_;   ///< oldest first
  std::vector<Replica> spare_;  ///< kept for their memory
};

}  // namespace reprise
