#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "state/packed_rows.hpp"

namespace reprise::detail {

/// XXH3-64, with the widest vector instructions that this processor has.
std::uint64_t hash_bytes(std::span<const std::byte> bytes);

/// Gathers each table's two hashes, in order, into the state hash.
class StateHash {
 public:
  /// Room for the parts. It is a separate object so that the end of it can stay in a register.
  using Parts = std::array<std::array<std::uint64_t, 2>, max_tables>;

  explicit StateHash(Parts& parts) : first_(parts.data()), end_(first_) {}

  static std::array<std::uint64_t, 2> of_table(TableView table) {
    return {hash_bytes(std::as_bytes(table.keys)), hash_bytes(table.rows)};
  }

  void add(const std::array<std::uint64_t, 2>& keys_and_rows) { *end_++ = keys_and_rows; }
  std::uint64_t value() const { return hash_bytes(std::as_bytes(std::span(first_, end_))); }

 private:
  Parts::value_type* first_;
  Parts::value_type* end_;
};

/// Tells two sequences of values apart within one process. It is never stored.
class Fingerprint {
 public:
  Fingerprint& add(std::uint64_t number) {
    const std::array<std::uint64_t, 2> both{value_, number};
    value_ = hash_bytes(std::as_bytes(std::span(both)));
    return *this;
  }
  Fingerprint& add(std::span<const std::byte> bytes) { return add(hash_bytes(bytes)); }
  Fingerprint& add(std::string_view text) { return add(std::as_bytes(std::span(text))); }
  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

}  // namespace reprise::detail
