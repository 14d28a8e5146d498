#pragma once

#include "hosting/peer.hpp"
#include "world/inspection.hpp"

namespace reprise::hosting {

/// Hands a match's maps to one client, a part for each request, so they never fill its queue.
class MapDelivery {
 public:
  static constexpr std::chrono::seconds patience{30};

  MapDelivery(const Simulation& simulation, std::size_t send_queue_bytes, Instant now);

  std::vector<wire::MapOffer> offers() const;
  /// Throws Refusal for a part that there is none of, or once more has been sent than there is.
  wire::MapPart answer(const wire::MapRequest& request, Instant now);
  bool has_stalled(Instant now) const { return now - asked_at_ >= patience; }

  /// Whether it has missed a snapshot that no tick will follow.
  bool is_owed_state = false;

 private:
  std::span<const detail::LevelMap> maps_;
  std::size_t part_bytes_;
  std::size_t bytes_left_ = 0;
  Instant asked_at_;
};

}  // namespace reprise::hosting
