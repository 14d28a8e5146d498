#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collision/solid.hpp"

namespace reprise::detail {

/// Finds the solids near a box, in time that does not grow with the world.
///
/// It is a grid of square cells on the ground, which wraps, so a world of any size fits. It is a
/// cache: it finds exactly the solids that touch the box, but in an order that depends on its
/// history, so every caller sorts what it finds or breaks ties by actor.
class BroadPhase {
 public:
  struct Proxy {
    Solid solid;  ///< with no actor in a free slot
    Channels channel = 0;
    Channels blocks = 0;
    Channels overlaps = 0;
    bool reports_hits = false;

    bool watches() const { return overlaps != 0 || reports_hits; }
  };

  BroadPhase();
  void clear();

  /// Gives the slot that names the proxy until it is removed.
  std::uint32_t insert(const Proxy& proxy);
  void remove(std::uint32_t slot);
  void replace(std::uint32_t slot, const Proxy& proxy);
  void move(std::uint32_t slot, const Bounds& bounds) {
    Bounds& stored = proxies_[slot].solid.bounds;
    if (cells_of(stored) == cells_of(bounds)) {
      stored = bounds;
      return;
    }
    unlink(slot);
    stored = bounds;
    link(slot);
  }

  const Proxy& operator[](std::uint32_t slot) const { return proxies_[slot]; }
  /// The slots of the proxies that want to hear of contacts.
  std::span<const std::uint32_t> watchers() const { return watchers_; }

  /// Calls `visit(proxy)` once for each proxy that touches `bounds`.
  template <class Visit>
  void query(const Bounds& bounds, Visit visit) const {
    const Cells cells = cells_of(bounds);
    if (cells.widest() >= side_) {
      for (const Proxy& proxy : proxies_) {
        if (proxy.solid.actor && proxy.solid.bounds.touches(bounds)) {
          visit(proxy);
        }
      }
      return;
    }
    for (const std::uint32_t slot : oversized_) {
      if (proxies_[slot].solid.bounds.touches(bounds)) {
        visit(proxies_[slot]);
      }
    }
    for (int z = cells.low_z; z <= cells.high_z; ++z) {
      for (int x = cells.low_x; x <= cells.high_x; ++x) {
        for (std::uint32_t at = heads_[bucket(x, z)]; at != none; at = links_[at].next) {
          const Proxy& proxy = proxies_[links_[at].slot];
          if (!proxy.solid.bounds.touches(bounds)) {
            continue;
          }
          // The two may share several cells. Only the lowest of them reports.
          const Cells other = cells_of(proxy.solid.bounds);
          if (x == std::max(cells.low_x, other.low_x) && z == std::max(cells.low_z, other.low_z)) {
            visit(proxy);
          }
        }
      }
    }
  }

  static constexpr int cell_bits = Fixed::fraction_bits + 2;  // 4 m

 private:
  static constexpr std::uint32_t none = UINT32_MAX;
  /// A proxy across more cells than this is on a list that every query reads.
  static constexpr int most_cells_across = 16;

  struct Cells {
    int low_x, low_z, high_x, high_z;

    int widest() const { return std::max(high_x - low_x, high_z - low_z) + 1; }
    friend bool operator==(const Cells&, const Cells&) = default;
  };
  struct Link {
    std::uint32_t slot;
    std::uint32_t next;
  };

  static Cells cells_of(const Bounds& bounds) {
    return {bounds.low[x_axis] >> cell_bits, bounds.low[z_axis] >> cell_bits,
            bounds.high[x_axis] >> cell_bits, bounds.high[z_axis] >> cell_bits};
  }
  std::size_t bucket(int x, int z) const {
    const int index = ((z & (side_ - 1)) * side_) + (x & (side_ - 1));
    return static_cast<std::size_t>(index);
  }
  void resize(int side);
  void link(std::uint32_t slot);
  void unlink(std::uint32_t slot);

  std::vector<Proxy> proxies_;
  std::vector<std::uint32_t> free_slots_;
  std::vector<std::uint32_t> watchers_;
  std::vector<std::uint32_t> oversized_;
  std::vector<std::uint32_t> heads_;
  std::vector<Link> links_;
  std::uint32_t free_link_ = none;
  int side_ = 0;
};

}  // namespace reprise::detail
