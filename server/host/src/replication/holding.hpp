#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "replication/capture.hpp"

namespace reprise {

/// Which rows of a capture the game shows to a connection, by their numbers. Empty for all.
using VisibleRows = std::vector<bool>;

/// All that one connection may see of a capture.
struct Holding {
  const Capture& capture;
  const VisibleRows& visible;

  bool shows(std::size_t table, std::size_t index) const {
    return visible.empty() || visible[capture.first_row[table] + index];
  }
  /// Null if the connection is not shown it.
  const std::byte* row(std::size_t table, std::size_t index, Seats seats) const {
    return shows(table, index) ? capture.tables[table]->row(index, seats) : nullptr;
  }
};

using RowIndex = std::optional<std::size_t>;

/// Calls `visit(key, row in from, row in to)` for each key of either table, rising.
template <class Visit>
void pair_rows(const CapturedTable& from, const CapturedTable& to, Visit visit) {
  std::size_t i = 0;
  std::size_t j = 0;
  while (i < from.keys.size() || j < to.keys.size()) {
    if (j == to.keys.size() || (i < from.keys.size() && from.keys[i] < to.keys[j])) {
      visit(from.keys[i], RowIndex(i), RowIndex());
      ++i;
    } else if (i == from.keys.size() || to.keys[j] < from.keys[i]) {
      visit(to.keys[j], RowIndex(), RowIndex(j));
      ++j;
    } else {
      visit(to.keys[j], RowIndex(i), RowIndex(j));
      ++i;
      ++j;
    }
  }
}

}  // namespace reprise
