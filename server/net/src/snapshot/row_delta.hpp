#pragma once

// One row of a snapshot's payload, in both directions. docs/replication.md gives the bytes.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "codec/bytes.hpp"
#include "snapshot/layout.hpp"

namespace reprise {

/// The low two bits of a row's head.
enum class RowAction : std::uint8_t { none, remove, change, change_coarsely };
inline constexpr int row_action_bits = 2;

/// What a coarse difference counts in: a power of two, in raw steps.
constexpr std::int64_t coarse_step(Kind kind) {
  if (kind == Kind::fixed) {
    return 256;
  }
  return kind == Kind::angle ? 16 : 1;
}

class RowEncoder {
 public:
  /// Appends the mask and the values that turn `from` into `to`. Null is no row.
  RowAction encode(const TableLayout& table, const std::byte* from, const std::byte* to,
                   std::vector<std::byte>& out);

 private:
  struct Change {
    std::uint32_t leaf = 0;
    std::int64_t difference = 0;
  };

  void append_mask(std::vector<std::byte>& out) const;

  std::vector<Change> changes_;
};

/// Reads a mask and its values into `row`. Throws DecodeError.
void apply_row_delta(const TableLayout& table, bool coarse, ByteReader& in, std::byte* row);

}  // namespace reprise
