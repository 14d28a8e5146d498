#include "replication/difference.hpp"

namespace reprise {

void PayloadWriter::begin() {
  payload_.clear();
  table_.reset();
}

void PayloadWriter::add(std::size_t table, std::uint32_t key, RowAction action,
                        std::span<const std::byte> body) {
  if (action == RowAction::none) {
    return;
  }
  ByteWriter writer(payload_);
  if (table_ != table) {
    end_table();
    writer.varint(table);
    table_ = table;
    key_ = 0;
  }
  writer.varint((std::uint64_t{key - key_} << row_action_bits) | static_cast<unsigned>(action));
  writer.bytes(body);
  key_ = key;
}

void PayloadWriter::add(const StateLayout& layout, std::size_t table, std::uint32_t key,
                        const std::byte* from, const std::byte* to) {
  body_.clear();
  const RowAction action = encoder_.encode(layout.tables[table], from, to, body_);
  add(table, key, action, body_);
}

void PayloadWriter::end_table() {
  if (table_) {
    payload_.push_back(std::byte{0});
  }
}

std::span<const std::byte> PayloadWriter::finish() {
  end_table();
  return payload_;
}

std::span<const std::byte> PayloadWriter::write(const StateLayout& layout, Holding from, Holding to,
                                                Seats seats) {
  begin();
  for (const std::size_t table : layout.replicated) {
    pair_rows(*from.capture.tables[table], *to.capture.tables[table],
              [&](std::uint32_t key, RowIndex old_row, RowIndex new_row) {
                const std::byte* before = old_row ? from.row(table, *old_row, seats) : nullptr;
                const std::byte* after = new_row ? to.row(table, *new_row, seats) : nullptr;
                if (before != after) {
                  add(layout, table, key, before, after);
                }
              });
  }
  return finish();
}

void Difference::compute(const StateLayout& layout, const Capture& from, const Capture& to) {
  from_ = from.number;
  to_ = to.number;
  rows_.clear();
  pieces_.clear();
  for (const std::size_t table : layout.replicated) {
    const CapturedTable* before = from.tables[table].get();
    const CapturedTable* after = to.tables[table].get();
    if (before == after) {
      continue;
    }
    pair_rows(*before, *after, [&](std::uint32_t key, RowIndex old_row, RowIndex new_row) {
      Row row{table, key};
      row.from = old_row ? End{before, *old_row} : End{};
      row.to = new_row ? End{after, *new_row} : End{};
      row.old_owner = row.from.owner();
      row.new_owner = row.to.owner();
      row.shown = encode(layout.tables[table], row, false);
      if (row.old_owner == row.new_owner && row.new_owner != no_seat) {
        row.owned = encode(layout.tables[table], row, true);
      }
      if (row.shown.action != RowAction::none || row.owned.action != RowAction::none ||
          row.old_owner != row.new_owner) {
        rows_.push_back(row);
      }
    });
  }
}

Difference::Piece Difference::encode(const TableLayout& table, const Row& row, bool as_owner) {
  const auto offset = static_cast<std::uint32_t>(pieces_.size());
  const RowAction action =
      encoder_.encode(table, row.from.row(as_owner), row.to.row(as_owner), pieces_);
  return {action, offset, static_cast<std::uint32_t>(pieces_.size() - offset)};
}

std::span<const std::byte> Difference::write(const StateLayout& layout, Seats seats,
                                             PayloadWriter& out) const {
  out.begin();
  for (const Row& row : rows_) {
    const bool owned = includes(seats, row.old_owner);
    const bool owns = includes(seats, row.new_owner);
    if (row.old_owner != row.new_owner && (owned || owns)) {
      out.add(layout, row.table, row.key, row.from.row(owned), row.to.row(owns));
    } else {
      const Piece& piece = owns ? row.owned : row.shown;
      out.add(row.table, row.key, piece.action,
              std::span(pieces_).subspan(piece.offset, piece.size));
    }
  }
  return out.finish();
}

}  // namespace reprise
