#pragma once

// The storage behind World's templates. Nothing here is for games to use.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

#include "reprise/state/codec.hpp"
#include "reprise/state/image.hpp"

namespace reprise {

class World;

namespace detail {

/// A declared struct with its type erased. There is one for each type, so its address names it.
struct RowType {
  std::string_view name;
  Name id;
  std::size_t size = 0;
  std::size_t packed_size = 0;
  Field (*describe)() = nullptr;
  bool (*verbatim)() = nullptr;
  void (*construct)(void* row) = nullptr;
  void (*pack)(const void* rows, std::size_t count, std::byte* out) = nullptr;
  void (*unpack)(void* rows, std::size_t count, const std::byte* in) = nullptr;
  void (*begin_play)(void* row, World& world, EntityId owner) = nullptr;
  void (*end_play)(void* row, World& world, EntityId owner) = nullptr;
};

template <class T>
constexpr RowType make_row_type() {
  static_assert(Named<T>,
                "declare this type with REPRISE_COMPONENT, REPRISE_EVENT or REPRISE_COMMAND");
  RowType type{reprise_name(Tag<T>{}), Name(reprise_name(Tag<T>{})), sizeof(T), Codec<T>::size};
  type.describe = &Codec<T>::describe;
  type.verbatim = &Codec<T>::verbatim;
  type.construct = [](void* row) { new (row) T{}; };
  type.pack = [](const void* rows, std::size_t count, std::byte* out) {
    for (std::size_t i = 0; i < count; ++i) {
      Codec<T>::pack(static_cast<const T*>(rows)[i], out + (i * Codec<T>::size));
    }
  };
  type.unpack = [](void* rows, std::size_t count, const std::byte* in) {
    for (std::size_t i = 0; i < count; ++i) {
      Codec<T>::unpack(*new (static_cast<T*>(rows) + i) T{}, in + (i * Codec<T>::size));
    }
  };
  if constexpr (requires(T row, World& world) { row.begin_play(world, ActorId{}); }) {
    type.begin_play = [](void* row, World& world, EntityId owner) {
      static_cast<T*>(row)->begin_play(world, ActorId{owner});
    };
  }
  if constexpr (requires(T row, World& world) { row.end_play(world, ActorId{}); }) {
    type.end_play = [](void* row, World& world, EntityId owner) {
      static_cast<T*>(row)->end_play(world, ActorId{owner});
    };
  }
  return type;
}

template <class T>
inline constexpr RowType row_type = make_row_type<T>();

/// A dense column of rows with a key each, in order of addition.
///
/// All its memory is reserved at the start, so adding a row moves no other, and pages that no
/// row has reached cost nothing.
class Table {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  Table(const RowType& type, std::uint32_t capacity);

  const RowType& type() const { return *type_; }
  std::uint32_t size() const { return size_; }
  std::uint32_t capacity() const { return capacity_; }
  std::uint32_t key(std::uint32_t row) const { return keys_[row]; }
  std::span<const std::uint32_t> keys() const { return {keys_.get(), size_}; }

  std::uint32_t find(std::uint32_t key) const {
    std::uint32_t row = buckets_[key & bucket_mask_];
    while (row != absent && keys_[row] != key) {
      row = chain_[row];
    }
    return row;
  }

  /// As `find`, but tries the row after `previous` first. Tables mostly share one order, so a walk
  /// down one reads the others in sequence.
  std::uint32_t find_after(std::uint32_t key, std::uint32_t previous) const {
    const std::uint32_t next = previous + 1;
    return next < size_ && keys_[next] == key ? next : find(key);
  }

  template <class T>
  const T* read() const {
    return reinterpret_cast<const T*>(rows_.get());
  }
  /// Every way to a writable row is one of these three, which is how the hash and snapshots know
  /// what to skip. The first is for any number of rows, and the others for one.
  template <class T>
  T* write() {
    note_write(all_blocks);
    return reinterpret_cast<T*>(rows_.get());
  }
  template <class T>
  T& write_row(std::uint32_t row) {
    note_write(block_of(row));
    return reinterpret_cast<T*>(rows_.get())[row];
  }
  void* write(std::uint32_t row) {
    note_write(block_of(row));
    return rows_.get() + (std::size_t{row} * row_size_);
  }

  /// Appends a row with its default values, and gives its number.
  std::uint32_t add(std::uint32_t key);
  /// Closes the gaps, so the rest keep their order.
  void remove(std::span<const std::uint32_t> keys);
  void clear();

  std::uint64_t revision() const { return revision_; }
  /// Changes when rows come or go.
  std::uint64_t key_revision() const { return key_revision_; }

  TableView view() const;
  /// The hash of the keys, then of the packed rows.
  const std::array<std::uint64_t, 2>& hashes() const {
    if (hashed_revision_ != revision_) {
      rehash();
    }
    return hashes_;
  }

  void load(const TableImage& image);
  void drop_caches();

 private:
  friend class SavedTable;
  /// The rows lie in at most 64 blocks. This has a bit for each.
  using Blocks = std::uint64_t;
  static constexpr Blocks all_blocks = ~Blocks{0};
  static constexpr std::uint32_t max_blocks = 64;

  Blocks block_of(std::uint32_t row) const { return Blocks{1} << (row >> block_shift_); }
  void note_write(Blocks blocks) {
    ++revision_;
    written_ |= blocks;
  }
  /// Between these two, the keys from `row` on may change, and so may the size.
  void unlink_from(std::uint32_t row);
  void link_from(std::uint32_t row);
  void keys_changed();
  void reindex();
  void link(std::uint32_t row);
  void rehash() const;

  const RowType* type_;
  std::uint32_t size_ = 0;
  std::uint32_t bucket_mask_ = 0;
  std::uint64_t revision_ = 1;
  mutable Blocks written_ = all_blocks;  ///< since they were last stamped
  std::unique_ptr<std::byte[]> rows_;
  /// The keys, then the buckets and the chain, so that a new match allocates less.
  std::unique_ptr<std::uint32_t[]> keys_;
  // Keys mostly count up, so their low bits spread evenly over the buckets.
  std::uint32_t* buckets_;
  std::uint32_t* chain_;
  std::uint32_t row_size_;
  std::uint32_t capacity_;
  std::uint8_t block_shift_;
  bool verbatim_;
  std::uint64_t key_revision_ = 1;

  mutable std::uint64_t hashed_revision_ = 0;
  mutable std::uint64_t hashed_key_revision_ = 0;
  mutable std::array<std::uint64_t, 2> hashes_{};
  mutable std::uint64_t packed_revision_ = 0;
  mutable std::unique_ptr<std::byte[]> packed_;

  // See SavedTable.
  mutable std::uint64_t stamp_ = 0;
  mutable std::uint64_t key_stamp_ = 0;
  mutable std::uint64_t stamped_key_revision_ = 0;
  mutable std::unique_ptr<std::uint64_t[]> block_stamps_;
};

}  // namespace detail
}  // namespace reprise
