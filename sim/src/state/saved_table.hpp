#pragma once

#include <algorithm>
#include <bit>

#include "reprise/state/table.hpp"

namespace reprise::detail {

/// The rows that restores have replaced.
struct ReplacedRows {
  bool holds(std::uint32_t row) const {
    return blocks != 0 && ((blocks >> (row >> shift)) & 1U) != 0;
  }
  bool any() const { return blocks != 0 || keys_from != Table::absent; }
  /// No row before this one has changed.
  std::uint32_t first() const {
    return blocks == 0 ? keys_from
                       : std::min(keys_from, std::uint32_t(std::countr_zero(blocks)) << shift);
  }
  /// Calls `visit(first, end)` for each run of those below `size`.
  template <class Visit>
  void each_run(std::uint32_t size, Visit visit) const {
    for (std::uint64_t left = blocks; left != 0; left &= left + (left & (0 - left))) {
      const int low = std::countr_zero(left);
      const int high = low + std::countr_one(left >> low);
      visit(std::min(std::uint32_t(low) << shift, size),
            std::min(std::uint32_t(high) << shift, size));
    }
  }

  std::uint64_t blocks = 0;
  std::uint32_t shift = 0;
  std::uint32_t keys_from = Table::absent;  ///< the first row that has another key, came or went
};

/// One table's place in a snapshot, which it keeps from one save to the next.
///
/// Most of a large world stands still, so only what differs is copied, either way. Each save gives
/// a new stamp to the blocks of rows that were written, and stamps travel with their rows. No stamp
/// is given twice in a process, so equal stamps mean equal rows, even between two matches.
class SavedTable {
 public:
  using Word = std::uint64_t;

  static Word new_stamp();
  /// The room for rows that a new place has, and its size in words.
  static std::uint32_t room_for(const Table& table);
  static std::size_t words_for(const Table& table, std::uint32_t room);
  /// Each takes the table's place, and gives the next table's.
  static Word* lay_out(const Table& table, Word* place);
  /// Null if the table has outgrown the place.
  static Word* save(const Table& table, Word stamp, Word* place);
  static const Word* restore(Table& table, const Word* place, ReplacedRows& replaced);

 private:
  /// The words that a place starts with. Then come the blocks' stamps, the keys and the rows.
  enum Head : std::uint8_t {
    size_word,
    room_word,
    length_word,
    stamp_word,
    key_stamp_word,
    head_words
  };

  static std::uint32_t blocks_in(const Table& table, Word rows);
  static std::size_t keys_at(const Table& table, Word room);
  static std::size_t rows_at(const Table& table, Word room);
  static void stamp_written(const Table& table, Word stamp);
  static ReplacedRows take_stamps(const Table& table, const Word* from, Word from_size, Word* to,
                                  Word to_size, Table::Blocks unstamped);
};

}  // namespace reprise::detail
