#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "replication/holding.hpp"
#include "snapshot/row_delta.hpp"

namespace reprise {

/// Writes a payload from rows that come in order of table, then of key.
class PayloadWriter {
 public:
  void begin();
  /// `body` is the row's mask and values.
  void add(std::size_t table, std::uint32_t key, RowAction action, std::span<const std::byte> body);
  /// Encodes the row, if it has changed. Null is no row.
  void add(const StateLayout& layout, std::size_t table, std::uint32_t key, const std::byte* from,
           const std::byte* to);
  std::span<const std::byte> finish();

  /// The whole payload between two holdings. It shares no work with other connections.
  std::span<const std::byte> write(const StateLayout& layout, Holding from, Holding to,
                                   Seats seats);

 private:
  void end_table();

  RowEncoder encoder_;
  std::vector<std::byte> body_;
  std::vector<std::byte> payload_;
  std::optional<std::size_t> table_;
  std::uint32_t key_ = 0;
};

/// The rows that differ between two captures, encoded once for their owners and once for others.
/// A connection that holds all of both needs only to copy its pieces out.
class Difference {
 public:
  void compute(const StateLayout& layout, const Capture& from, const Capture& to);
  bool is_between(const Capture& from, const Capture& to) const {
    return from_ == from.number && to_ == to.number;
  }
  std::span<const std::byte> write(const StateLayout& layout, Seats seats,
                                   PayloadWriter& out) const;

 private:
  struct Piece {
    RowAction action = RowAction::none;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };
  /// A row at one end of the difference. `table` is null if there is none.
  struct End {
    const CapturedTable* table = nullptr;
    std::size_t index = 0;

    SeatId owner() const { return table != nullptr ? table->owner(index) : no_seat; }
    const std::byte* row(bool as_owner) const {
      return table != nullptr ? table->row(index, as_owner) : nullptr;
    }
  };
  struct Row {
    std::size_t table = 0;
    std::uint32_t key = 0;
    SeatId old_owner = no_seat;
    SeatId new_owner = no_seat;
    Piece shown;
    Piece owned;  ///< set if the owner has not changed
    End from;
    End to;
  };

  Piece encode(const TableLayout& table, const Row& row, bool as_owner);

  std::uint64_t from_ = 0;
  std::uint64_t to_ = 0;
  RowEncoder encoder_;
  std::vector<Row> rows_;
  std::vector<std::byte> pieces_;
};

}  // namespace reprise
