#include "collision/grid.hpp"

#include <utility>

namespace reprise::detail {

void Grid::reset(int side) {
  const auto count = static_cast<std::size_t>(side) * static_cast<std::size_t>(side);
  side_ = side;
  free_spare_ = 0;
  cells_.clear();
  // Spare cells cost nothing until they are used, and then a crowd allocates nothing.
  cells_.reserve(count + (count / 2));
  cells_.resize(count);
}

void Grid::add(std::uint32_t slot, const Span& span, Channels channels) {
  for (int z = span.low_z; z <= span.high_z; ++z) {
    for (int x = span.low_x; x <= span.high_x; ++x) {
      push(index(x, z), (slot << slot_shift) | (x == span.low_x ? begins_x : 0) |
                            (z == span.low_z ? begins_z : 0) | fold(channels));
    }
  }
}

void Grid::remove(std::uint32_t slot, const Span& span) {
  for (int z = span.low_z; z <= span.high_z; ++z) {
    for (int x = span.low_x; x <= span.high_x; ++x) {
      erase(index(x, z), slot);
    }
  }
}

// Only a list's first cell may have room: when it is full, its entries move to a spare behind it.
void Grid::push(std::uint32_t at, Entry entry) {
  if (cells_[at].count == cells_[at].entries.size()) {
    if (free_spare_ == 0) {
      free_spare_ = static_cast<std::uint32_t>(cells_.size());
      cells_.emplace_back();
    }
    const std::uint32_t spare = std::exchange(free_spare_, cells_[free_spare_].more);
    const auto spares = static_cast<std::uint16_t>(std::min(cells_[at].spares + 1, UINT16_MAX));
    cells_[spare] = std::exchange(cells_[at], {0, spares, spare});
  }
  Cell& first = cells_[at];
  first.entries[first.count++] = entry;
}

void Grid::erase(std::uint32_t at, std::uint32_t slot) {
  Cell& first = cells_[at];
  for (Cell* cell = &first;; cell = &cells_[cell->more]) {
    std::uint32_t i = 0;
    while (i < cell->count && cell->entries[i] >> slot_shift != slot) {
      ++i;
    }
    if (i < cell->count) {
      cell->entries[i] = first.entries[--first.count];
      break;
    }
  }
  if (const std::uint32_t spare = first.more; first.count == 0 && spare != 0) {
    first = cells_[spare];
    cells_[spare].more = std::exchange(free_spare_, spare);
  }
}

}  // namespace reprise::detail
