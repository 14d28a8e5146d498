#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "collision/solid.hpp"
#include "platform/compiler.hpp"

namespace reprise::detail {

/// Square cells on the ground that list the slots whose bounds reach into them. It wraps, so a
/// world of any size fits. A cell's list is inline and cells lie in rows, so that a search reads
/// memory in order and follows no pointer unless the place is crowded.
class Grid {
 public:
  static constexpr int cell_bits = Fixed::fraction_bits + 2;  // 4 m

  /// A rectangle of cells.
  struct Span {
    int low_x, low_z, high_x, high_z;

    explicit Span(const Bounds& bounds)
        : low_x(bounds.low[x_axis] >> cell_bits),
          low_z(bounds.low[z_axis] >> cell_bits),
          high_x(bounds.high[x_axis] >> cell_bits),
          high_z(bounds.high[z_axis] >> cell_bits) {}
    int widest() const { return std::max(high_x - low_x, high_z - low_z) + 1; }
    friend bool operator==(const Span&, const Span&) = default;
  };

  /// Empties it. `side` is a power of two.
  void reset(int side);
  int side() const { return side_; }

  /// A span is narrower than the grid.
  void add(std::uint32_t slot, const Span& span, Channels channels);
  void remove(std::uint32_t slot, const Span& span);

  /// About how many slots the first cell of a span lists.
  std::size_t load(const Span& span) const {
    return cells_[index(span.low_x, span.low_z)].spares * Cell{}.entries.size();
  }

  /// Calls `visit(slot)` once for each slot that shares a cell with `span` and may be on one of
  /// `channels`. Through the wrap it also finds some that are far away.
  template <class Visit>
  void search(const Span& span, Channels channels, Visit visit) const {
    const Entry wanted = fold(channels);
    for (int z = span.low_z + 1; z <= span.high_z; ++z) {
      for (int x = span.low_x; x <= span.high_x; x += 2) {
        prefetch(cells_[index(x, z)]);
      }
    }
    for (int z = span.low_z; z <= span.high_z; ++z) {
      for (int x = span.low_x; x <= span.high_x; ++x) {
        // Two spans may share several cells. Only the lowest of them reports: on each axis, it is
        // where one of the two begins.
        const Entry begins = (x == span.low_x ? 0 : begins_x) | (z == span.low_z ? 0 : begins_z);
        for (const Cell* cell = &cells_[index(x, z)];; cell = &cells_[cell->more]) {
          for (std::uint32_t i = 0; i < cell->count; ++i) {
            if (const Entry entry = cell->entries[i];
                (entry & wanted) != 0 && (entry & begins) == begins) {
              visit(entry >> slot_shift);
            }
          }
          if (cell->more == 0) {
            break;
          }
        }
      }
    }
  }

 private:
  /// From the lowest bit: channels folded into eight, whether the slot's span begins here on each
  /// axis, and the slot, for which the limit on actors leaves room.
  using Entry = std::uint32_t;
  static constexpr Entry begins_x = 1U << 8U;
  static constexpr Entry begins_z = 1U << 9U;
  static constexpr unsigned slot_shift = 10;

  struct alignas(32) Cell {
    std::uint16_t count = 0;
    std::uint16_t spares = 0;  ///< how many follow, or as many as it can count
    std::uint32_t more = 0;    ///< a spare cell that goes on with the list, or 0
    std::array<Entry, 6> entries{};
  };

  /// What is on no channel takes the last bit, so that a search of all channels still finds it.
  static Entry fold(Channels channels) {
    return channels == 0 ? 0x80U : (channels | (channels >> 8U)) & 0xFFU;
  }
  std::uint32_t index(int x, int z) const {
    return static_cast<std::uint32_t>(((z & (side_ - 1)) * side_) + (x & (side_ - 1)));
  }
  void push(std::uint32_t at, Entry entry);
  void erase(std::uint32_t at, std::uint32_t slot);

  std::vector<Cell> cells_;  ///< the grid, then the spare cells
  std::uint32_t free_spare_ = 0;
  int side_ = 0;
};

}  // namespace reprise::detail
