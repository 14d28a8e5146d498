#include "state/saved_table.hpp"

#include <atomic>
#include <cstring>

namespace reprise::detail {
namespace {

std::size_t words_of(std::uint64_t bytes) {
  return static_cast<std::size_t>((bytes + sizeof(SavedTable::Word) - 1) /
                                  sizeof(SavedTable::Word));
}

void copy_run(void* to, const void* from, std::size_t each, std::size_t first, std::size_t end) {
  std::memcpy(static_cast<std::byte*>(to) + (first * each),
              static_cast<const std::byte*>(from) + (first * each), (end - first) * each);
}

}  // namespace

SavedTable::Word SavedTable::new_stamp() {
  static std::atomic<Word> last;
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

std::uint32_t SavedTable::blocks_in(const Table& table, Word rows) {
  return static_cast<std::uint32_t>((rows + (Word{1} << table.block_shift_) - 1) >>
                                    table.block_shift_);
}

std::size_t SavedTable::keys_at(const Table& table, Word room) {
  return head_words + blocks_in(table, room);
}

std::size_t SavedTable::rows_at(const Table& table, Word room) {
  return keys_at(table, room) + words_of(room * sizeof(std::uint32_t));
}

std::uint32_t SavedTable::room_for(const Table& table) {
  return std::min(table.size_ + (table.size_ / 2) + 4, table.capacity_);
}

std::size_t SavedTable::words_for(const Table& table, std::uint32_t room) {
  return rows_at(table, room) + words_of(Word{room} * table.row_size_);
}

SavedTable::Word* SavedTable::lay_out(const Table& table, Word* place) {
  std::fill_n(place, head_words, 0);
  place[room_word] = room_for(table);
  place[length_word] = words_for(table, room_for(table));
  return place + place[length_word];
}

void SavedTable::stamp_written(const Table& table, Word stamp) {
  if (!table.block_stamps_) {
    table.block_stamps_ = std::make_unique<Word[]>(blocks_in(table, table.capacity_));
  }
  for (std::uint32_t block = 0, end = blocks_in(table, table.size_); block < end; ++block) {
    if (((table.written_ >> block) & 1U) != 0) {
      table.block_stamps_[block] = stamp;
    }
  }
  if (table.stamped_key_revision_ != table.key_revision_) {
    table.stamped_key_revision_ = table.key_revision_;
    table.key_stamp_ = stamp;
  }
  table.stamp_ = stamp;
  table.written_ = 0;
}

/// Gives the blocks whose stamps it had to copy.
ReplacedRows SavedTable::take_stamps(const Table& table, const Word* from, Word from_size, Word* to,
                                     Word to_size, Table::Blocks unstamped) {
  ReplacedRows differing{0, table.block_shift_};
  const std::uint32_t held = blocks_in(table, to_size);
  for (std::uint32_t block = 0, end = blocks_in(table, from_size); block < end; ++block) {
    if (block >= held || ((unstamped >> block) & 1U) != 0 || to[block] != from[block]) {
      to[block] = from[block];
      differing.blocks |= Table::Blocks{1} << block;
    }
  }
  return differing;
}

[[gnu::flatten]] SavedTable::Word* SavedTable::save(const Table& table, Word stamp, Word* place) {
  if (table.written_ != 0) {
    stamp_written(table, stamp);
  }
  if (place[stamp_word] != table.stamp_ && (place[size_word] | table.size_) != 0) {
    const Word room = place[room_word];
    if (table.size_ > room) {
      return nullptr;
    }
    const bool same_keys = place[key_stamp_word] == table.key_stamp_;
    take_stamps(table, table.block_stamps_.get(), table.size_, place + head_words, place[size_word],
                0)
        .each_run(table.size_, [&](std::uint32_t first, std::uint32_t end) {
          copy_run(place + rows_at(table, room), table.rows_.get(), table.row_size_, first, end);
          if (!same_keys) {
            copy_run(place + keys_at(table, room), table.keys_.get(), sizeof(std::uint32_t), first,
                     end);
          }
        });
    place[size_word] = table.size_;
    place[stamp_word] = table.stamp_;
    place[key_stamp_word] = table.key_stamp_;
  }
  return place + place[length_word];
}

[[gnu::flatten]] const SavedTable::Word* SavedTable::restore(Table& table, const Word* place,
                                                             ReplacedRows& replaced) {
  if (table.written_ == 0 && place[stamp_word] == table.stamp_) {
    return place + place[length_word];
  }
  if (!table.block_stamps_) {
    table.block_stamps_ = std::make_unique<Word[]>(blocks_in(table, table.capacity_));
  }
  const Word room = place[room_word];
  const auto size = static_cast<std::uint32_t>(place[size_word]);
  const ReplacedRows differing = take_stamps(
      table, place + head_words, size, table.block_stamps_.get(), table.size_, table.written_);
  differing.each_run(size, [&](std::uint32_t first, std::uint32_t end) {
    copy_run(table.rows_.get(), place + rows_at(table, room), table.row_size_, first, end);
  });

  if (table.stamped_key_revision_ != table.key_revision_ ||
      table.key_stamp_ != place[key_stamp_word]) {
    const auto* keys = reinterpret_cast<const std::byte*>(place + keys_at(table, room));
    const std::uint32_t shared = std::min(size, table.size_);
    std::uint32_t row = std::min(differing.first(), shared);
    while (row < shared &&
           std::memcmp(&table.keys_[row], keys + (row * sizeof row), sizeof row) == 0) {
      ++row;
    }
    if (row < std::max(size, table.size_)) {
      table.unlink_from(row);
      table.size_ = size;
      copy_run(table.keys_.get(), keys, sizeof row, row, size);
      table.link_from(row);
      replaced.keys_from = std::min(replaced.keys_from, row);
    }
  }

  replaced.blocks |= differing.blocks;
  replaced.shift = differing.shift;
  ++table.revision_;
  table.written_ = 0;
  table.stamp_ = place[stamp_word];
  table.key_stamp_ = place[key_stamp_word];
  table.stamped_key_revision_ = table.key_revision_;
  return place + place[length_word];
}

}  // namespace reprise::detail
