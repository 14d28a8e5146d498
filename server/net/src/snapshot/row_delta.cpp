#include "snapshot/row_delta.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "state/packed_rows.hpp"

namespace reprise {
namespace {

constexpr unsigned leaves_per_mask_byte = 7;
constexpr unsigned mask_continues = 0x80;
constexpr std::array<std::byte, max_row_bytes> zero_row{};

std::uint64_t leaf_bits(const Leaf& leaf, const std::byte* row) {
  const auto load = [&](auto bits) -> std::uint64_t {
    std::memcpy(&bits, row + leaf.offset, sizeof bits);
    return bits;
  };
  switch (leaf.size) {
    case 1:
      return load(std::uint8_t{});
    case 2:
      return load(std::uint16_t{});
    case 4:
      return load(std::uint32_t{});
    default:
      return load(std::uint64_t{});
  }
}

/// The shorter way round, in the leaf's own width.
std::int64_t leaf_difference(const Leaf& leaf, const std::byte* from, const std::byte* to) {
  const unsigned unused = 64 - (8 * leaf.size);
  const std::uint64_t bits = leaf_bits(leaf, to) - leaf_bits(leaf, from);
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

void apply_value(const Leaf& leaf, bool coarse, ByteReader& in, std::byte* row) {
  if (leaf.kind == Kind::text) {
    const std::uint64_t size = in.varint();
    if (size > leaf.size) {
      malformed("the text of " + leaf.path + " is longer than its field");
    }
    std::fill(std::ranges::copy(in.bytes(size), row + leaf.offset).out,
              row + leaf.offset + leaf.size, std::byte{0});
    return;
  }
  const auto step = static_cast<std::uint64_t>(coarse ? coarse_step(leaf.kind) : 1);
  const std::uint64_t sum =
      leaf_bits(leaf, row) + (static_cast<std::uint64_t>(in.signed_varint()) * step);
  std::memcpy(row + leaf.offset, &sum, leaf.size);
}

}  // namespace

RowAction RowEncoder::encode(const TableLayout& table, const std::byte* from, const std::byte* to,
                             std::vector<std::byte>& out) {
  if (to == nullptr) {
    return from == nullptr ? RowAction::none : RowAction::remove;
  }
  if (from == nullptr) {
    from = zero_row.data();
  } else if (std::memcmp(from, to, table.row_size) == 0) {
    return RowAction::none;
  }

  changes_.clear();
  bool coarse = true;
  for (const std::uint32_t index : table.sent) {
    const Leaf& leaf = table.leaves[index];
    const std::int64_t difference =
        leaf.kind == Kind::text ? std::memcmp(from + leaf.offset, to + leaf.offset, leaf.size)
                                : leaf_difference(leaf, from, to);
    if (difference != 0) {
      changes_.push_back({index, difference});
      coarse = coarse && (difference & (coarse_step(leaf.kind) - 1)) == 0;
    }
  }

  append_mask(out);
  ByteWriter writer(out);
  for (const Change& change : changes_) {
    const Leaf& leaf = table.leaves[change.leaf];
    if (leaf.kind == Kind::text) {
      const std::byte* begin = to + leaf.offset;
      writer.sized({begin, std::find(begin, begin + leaf.size, std::byte{0})});
    } else {
      writer.signed_varint(coarse ? change.difference / coarse_step(leaf.kind) : change.difference);
    }
  }
  return coarse ? RowAction::change_coarsely : RowAction::change;
}

void RowEncoder::append_mask(std::vector<std::byte>& out) const {
  unsigned bits = 0;
  std::uint32_t first = 0;
  for (const Change& change : changes_) {
    for (; change.leaf >= first + leaves_per_mask_byte; first += leaves_per_mask_byte) {
      out.push_back(static_cast<std::byte>(bits | mask_continues));
      bits = 0;
    }
    bits |= 1U << (change.leaf - first);
  }
  out.push_back(static_cast<std::byte>(bits));
}

void apply_row_delta(const TableLayout& table, bool coarse, ByteReader& in, std::byte* row) {
  ByteReader mask = in;
  while ((in.integer<std::uint8_t>() & mask_continues) != 0) {
  }
  unsigned group = mask_continues;
  for (std::size_t first = 0; (group & mask_continues) != 0; first += leaves_per_mask_byte) {
    group = mask.integer<std::uint8_t>();
    for (unsigned bits = group & ~mask_continues; bits != 0; bits &= bits - 1) {
      const std::size_t index = first + static_cast<std::size_t>(std::countr_zero(bits));
      if (index >= table.leaves.size()) {
        malformed("a mask names a field that its table lacks");
      }
      apply_value(table.leaves[index], coarse, in, row);
    }
  }
}

}  // namespace reprise
