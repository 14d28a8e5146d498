#include "reprise/state/table.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

#include "state/hash.hpp"

namespace reprise::detail {
namespace {

/// Two buckets for each row keep the chains short when ids are scattered.
std::uint32_t buckets_for(std::uint32_t rows) { return std::bit_ceil((rows * 2) | 1U); }

template <class T>
std::unique_ptr<T[]> reserve_untouched(std::size_t count) {
  return std::make_unique_for_overwrite<T[]>(count);
}

constexpr std::uint32_t removed = Table::absent - 1;
/// Smaller blocks would cost more to compare than to copy.
constexpr int least_block_shift = 4;

}  // namespace

Table::Table(const RowType& type, std::uint32_t capacity)
    : type_(&type),
      rows_(reserve_untouched<std::byte>(capacity * type.size)),
      keys_(reserve_untouched<std::uint32_t>((2 * std::size_t{capacity}) + buckets_for(capacity))),
      buckets_(keys_.get() + capacity),
      chain_(buckets_ + buckets_for(capacity)),
      row_size_(static_cast<std::uint32_t>(type.size)),
      capacity_(capacity),
      block_shift_(static_cast<std::uint8_t>(
          std::max(static_cast<int>(std::bit_width(capacity / max_blocks)), least_block_shift))),
      verbatim_(type.verbatim()) {
  reindex();
}

std::uint32_t Table::add(std::uint32_t key) {
  if (size_ == capacity_) {
    fail("the match has no room for more than " + std::to_string(capacity_) + " of " +
         in_quotes(type_->name) + ": raise Game::actor_limit");
  }
  assert(find(key) == absent);
  const std::uint32_t row = size_++;
  keys_[row] = key;
  type_->construct(write(row));
  link_from(row);
  return row;
}

void Table::remove(std::span<const std::uint32_t> keys) {
  // A row that has been taken out of its chain is marked there, so that removal needs no memory.
  std::uint32_t first = absent;
  for (const std::uint32_t key : keys) {
    std::uint32_t* link = &buckets_[key & bucket_mask_];
    while (*link != absent && keys_[*link] != key) {
      link = &chain_[*link];
    }
    if (const std::uint32_t row = *link; row != absent) {
      *link = chain_[row];
      chain_[row] = removed;
      first = std::min(first, row);
    }
  }
  if (first == absent) {
    return;
  }
  unlink_from(first);
  std::uint32_t to = first;
  for (std::uint32_t from = first + 1; from < size_;) {
    const auto count = static_cast<std::uint32_t>(
        std::find(&chain_[from], chain_ + size_, removed) - &chain_[from]);
    std::memmove(write(to), write(from), count * type_->size);
    std::memmove(&keys_[to], &keys_[from], count * sizeof(std::uint32_t));
    to += count;
    from += count + 1;
  }
  size_ = to;
  note_write(~(block_of(first) - 1));
  link_from(first);
}

void Table::clear() {
  size_ = 0;
  keys_changed();
}

TableView Table::view() const {
  const std::size_t bytes = size_ * type_->packed_size;
  if (verbatim_) {
    return {keys(), {rows_.get(), bytes}};
  }
  if (packed_revision_ != revision_) {
    if (!packed_) {
      packed_ = reserve_untouched<std::byte>(capacity_ * type_->packed_size);
    }
    type_->pack(rows_.get(), size_, packed_.get());
    packed_revision_ = revision_;
  }
  return {keys(), {packed_.get(), bytes}};
}

[[gnu::flatten, gnu::noinline]] void Table::rehash() const {
  const TableView table = view();
  if (hashed_key_revision_ != key_revision_) {
    hashes_[0] = hash_bytes(std::as_bytes(table.keys));
    hashed_key_revision_ = key_revision_;
  }
  hashes_[1] = hash_bytes(table.rows);
  hashed_revision_ = revision_;
}

void Table::load(const TableImage& image) {
  const std::size_t size = image.keys.size();
  if (size > capacity_ || image.rows.size() != size * type_->packed_size) {
    reject("a keyframe's table " + in_quotes(type_->name) + " has the wrong size");
  }
  size_ = static_cast<std::uint32_t>(size);
  std::ranges::copy(image.keys, keys_.get());
  keys_changed();
  type_->unpack(rows_.get(), size, image.rows.data());
  for (std::uint32_t row = 0; row < size_; ++row) {
    if (find(keys_[row]) != row) {
      reject("a keyframe's table " + in_quotes(type_->name) + " has one key twice");
    }
  }
}

void Table::drop_caches() { keys_changed(); }

// A chain runs from later rows to earlier ones, so the last row is always at the head of its own.
void Table::unlink_from(std::uint32_t row) {
  for (std::uint32_t last = size_; last-- > row;) {
    if (chain_[last] != removed) {
      buckets_[keys_[last] & bucket_mask_] = chain_[last];
    }
  }
}

void Table::link_from(std::uint32_t row) {
  ++key_revision_;
  if (size_ + (size_ / 2) > bucket_mask_) {
    reindex();
    return;
  }
  for (; row < size_; ++row) {
    link(row);
  }
}

void Table::keys_changed() {
  note_write(all_blocks);
  ++key_revision_;
  reindex();
}

void Table::reindex() {
  bucket_mask_ = buckets_for(size_) - 1;
  std::fill_n(buckets_, bucket_mask_ + 1, absent);
  for (std::uint32_t row = 0; row < size_; ++row) {
    link(row);
  }
}

void Table::link(std::uint32_t row) {
  std::uint32_t& head = buckets_[keys_[row] & bucket_mask_];
  chain_[row] = head;
  head = row;
}

}  // namespace reprise::detail
