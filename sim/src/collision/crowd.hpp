#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "collision/solid.hpp"

namespace reprise::detail {

/// The small solids for which a cell of the `Grid` had no room. Those cells are wide and of any
/// height, so every search near a heap would read all of it. Here each solid is filed once, under
/// the cubic metre that holds its lowest corner, and a search looks a solid's size further down.
class Crowd {
 public:
  /// A larger solid would widen every search.
  static bool takes(const Bounds& bounds);

  bool holds(std::uint32_t slot) const {
    return slot < places_.size() && places_[slot].at != nowhere;
  }
  /// False if no member touches `bounds`.
  bool may_touch(const WideBounds& bounds) const { return size_ != 0 && bounds.touches(all_); }

  void add(std::uint32_t slot, const Bounds& bounds);
  void remove(std::uint32_t slot);
  void clear();

  /// Calls `visit(slot)` once for each member that touches `bounds`, and for some others.
  template <class Visit>
  void search(const Bounds& bounds, Visit visit) const {
    Cube low;
    Cube high;
    std::int64_t cubes = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::max(bounds.low[axis] - largest_[axis], all_.low[axis]) >> cube_bits;
      high[axis] = std::min(bounds.high[axis], all_.high[axis]) >> cube_bits;
      cubes *= std::max(high[axis] - low[axis] + 1, 0);
    }
    if (cubes > static_cast<std::int64_t>(buckets_.size())) {
      for (const std::vector<Member>& bucket : buckets_) {
        for (const Member& member : bucket) {
          visit(member.slot);
        }
      }
      return;
    }
    for (Cube cube = low; cube[y_axis] <= high[y_axis]; ++cube[y_axis]) {
      for (cube[z_axis] = low[z_axis]; cube[z_axis] <= high[z_axis]; ++cube[z_axis]) {
        for (cube[x_axis] = low[x_axis]; cube[x_axis] <= high[x_axis]; ++cube[x_axis]) {
          const std::uint64_t key = key_of(cube);
          for (const Member& member : buckets_[bucket_of(key)]) {
            if (member.key == key) {
              visit(member.slot);
            }
          }
        }
      }
    }
  }

 private:
  using Cube = std::array<std::int32_t, 3>;
  static constexpr int cube_bits = Fixed::fraction_bits;
  static constexpr std::uint32_t nowhere = UINT32_MAX;

  struct Member {
    std::uint64_t key = 0;
    std::uint32_t slot = 0;
  };
  struct Place {
    std::uint64_t key = 0;
    std::uint32_t at = nowhere;  ///< in its bucket
  };

  /// A cube's coordinates have 16 bits each.
  static std::uint64_t key_of(const Cube& cube) {
    const auto part = [&](Axis axis) {
      return std::uint64_t{static_cast<std::uint16_t>(cube[axis])} << (16U * axis);
    };
    return part(x_axis) | part(y_axis) | part(z_axis);
  }
  std::size_t bucket_of(std::uint64_t key) const {
    return static_cast<std::size_t>((key * 0x9E3779B97F4A7C15U) >> 40U) & (buckets_.size() - 1);
  }
  void link(Member member);
  void grow();

  std::size_t size_ = 0;
  // These two only grow, until the last member has gone.
  Bounds all_;
  std::array<std::int32_t, 3> largest_{};
  std::vector<std::vector<Member>> buckets_;  ///< a power of two of them
  std::vector<Place> places_;                 ///< by slot
};

}  // namespace reprise::detail
