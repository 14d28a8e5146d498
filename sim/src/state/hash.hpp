#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "state/packed_rows.hpp"

namespace reprise::detail {

/// XXH3-64, with the widest vector instructions that this processor has.
std::uint64_t hash_bytes(std::span<const std::byte> bytes);

/// Gathers each table's two hashes, in order, into the state hash.
class StateHash {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): that would clear `parts_` on every tick
  StateHash() {}

  void add(const std::array<std::uint64_t, 2>& keys_and_rows) { parts_[count_++] = keys_and_rows; }
  void add(std::span<const std::uint32_t> keys, std::span<const std::byte> rows) {
    add({hash_bytes(std::as_bytes(keys)), hash_bytes(rows)});
  }
  std::uint64_t value() const {
    return hash_bytes(std::as_bytes(std::span(parts_.data(), count_)));
  }

 private:
  std::array<std::array<std::uint64_t, 2>, max_tables> parts_;
  std::size_t count_ = 0;
};

}  // namespace reprise::detail
