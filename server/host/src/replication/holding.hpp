#pragma once

#include <cassert>
#include <cstddef>
#include <span>
#include <vector>

#include "replication/capture.hpp"

namespace reprise {

/// How what a connection holds falls short of a capture: the rows that it lacks, and those of which
/// it has an older copy. Rows go by their numbers. A new one falls short in nothing.
class RowChoice {
 public:
  /// Chooses all of so many rows, up to date.
  void reset(std::size_t rows) {
    held_.assign(rows, true);
    stale_.clear();
    copies_.clear();
  }
  void omit(std::size_t row) { held_[row] = false; }
  /// Rows must rise.
  void keep_stale(std::size_t row, std::span<const std::byte> copy) {
    assert(stale_.empty() || stale_.back().row < row);
    stale_.push_back({row, copies_.size()});
    copies_.insert(copies_.end(), copy.begin(), copy.end());
  }

 private:
  friend class HeldRows;
  struct Stale {
    std::size_t row = 0;
    std::size_t offset = 0;
  };

  std::vector<bool> held_;
  std::vector<Stale> stale_;
  /// Copied, since a row may stay stale for longer than the history keeps its capture.
  std::vector<std::byte> copies_;
};

/// What a connection holds after one snapshot.
struct Holding {
  const Capture& capture;
  const RowChoice& rows;
};

/// Reads a holding once through, in order of table and then of row.
class HeldRows {
 public:
  HeldRows(Holding holding, Seats seats)
      : capture_(&holding.capture), rows_(&holding.rows), seats_(seats) {}

  /// Null if the connection does not hold it.
  const std::byte* row(std::size_t table, std::size_t index) {
    const std::size_t number = capture_->first_row[table] + index;
    if (!rows_->held_.empty() && !rows_->held_[number]) {
      return nullptr;
    }
    const std::vector<RowChoice::Stale>& stale = rows_->stale_;
    while (next_ < stale.size() && stale[next_].row < number) {
      ++next_;
    }
    return next_ < stale.size() && stale[next_].row == number
               ? rows_->copies_.data() + stale[next_].offset
               : capture_->tables[table]->row(index, seats_);
  }

 private:
  const Capture* capture_;
  const RowChoice* rows_;
  Seats seats_;
  std::size_t next_ = 0;
};

}  // namespace reprise
