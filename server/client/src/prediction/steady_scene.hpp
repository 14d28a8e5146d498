#pragma once

#include <vector>

#include "prediction/drawing.hpp"
#include "reprise/client.hpp"
#include "transport/connection.hpp"

namespace reprise {

/// Draws predicted actors so that a correction is no jump. Each keeps its picture when a rollback
/// gives it another id, and fades from where it was drawn to where it turned out to be.
class SteadyScene {
 public:
  struct Placed {
    ActorId actor;
    Name type;
    Spot spot;
  };
  /// Each list is in spawn order.
  struct Update {
    std::span<const Placed> before;  ///< the last tick
    std::span<const Placed> after;
    /// What now stands in place of the last update's `before`. Empty if that has not changed.
    std::span<const Placed> revised;
    EntityId settled;  ///< ids up to this one will keep their meaning
  };
  struct Checked {
    std::uint64_t actors = 0;
    std::uint64_t moved = 0;
  };

  explicit SteadyScene(int tick_rate) : tick_seconds_(1.0 / tick_rate) {}

  Checked update(const Update& update, Instant now);
  /// While no tick follows the last, that one is not to be shown over and over.
  void stand_still(bool still) { still_ = still; }
  void clear() { shown_.clear(); }
  std::size_t size() const { return shown_.size(); }
  /// `progress` of the way through the last tick.
  Pose pose(std::size_t index, Fixed progress, Fixed unfaded) const;
  /// How much is left of the errors of the last update.
  Fixed unfaded(Instant now) const;

 private:
  struct Shown {
    Placed after;
    Spot before;
    bool had_before = false;
    std::uint32_t identity = 0;
    Transform error{};            ///< where it was drawn, less where it turned out to be
    detail::Orientation twist{};  ///< in place of the angles of that, for one that has a roll
  };

  void match_pictures();
  std::uint32_t new_identity(ActorId actor);
  void add_error(Shown& shown, const Spot& was, const Spot& is) const;

  double tick_seconds_;
  bool still_ = false;
  std::vector<Shown> shown_;
  std::vector<Shown> old_;
  std::vector<const Shown*> was_;  ///< beside `shown_`
  std::vector<const Shown*> lost_;
  EntityId settled_;
  Instant updated_at_{};
  std::uint32_t highest_seen_ = 0;
  std::uint32_t next_spare_identity_ = UINT32_MAX;
};

}  // namespace reprise
