#pragma once

#include <array>
#include <span>
#include <vector>

#include "game/layout.hpp"
#include "parts/require.hpp"
#include "parts/rows.hpp"
#include "state/saved_table.hpp"

namespace reprise::detail {

/// A table, and its place in the state.
struct Column : Table {
  Column(const TableSpec& spec, std::uint32_t capacity)
      : Table(*spec.type, capacity), name(spec.name), scope(spec.scope), lifetime(spec.lifetime) {}

  std::string_view name;
  Scope scope;
  Lifetime lifetime;
  /// Caches that `Entities` keeps, which may stay true after the last such row has gone.
  bool holds_actors = false;
  bool holds_controllers = false;
  /// Since the engine's caches last agreed with it.
  ReplacedRows replaced;
};

template <class T>
const ReplacedRows& replaced(const Rows<T>& rows) {
  return static_cast<const Column&>(rows.table()).replaced;
}

/// For a table that a match may lack.
template <class T>
const T* find_in(const Table* table, EntityId entity) {
  const std::uint32_t row = table == nullptr ? Table::absent : table->find(entity.value);
  return row == Table::absent ? nullptr : table->read<T>() + row;
}

/// Every table of a match, and what is done to all of them alike. All state lies here: what another
/// part keeps beside its rows is a cache, or lasts for less than a tick.
class Store {
 public:
  Store(const Layout& layout, std::uint32_t entity_capacity, int seat_count);

  std::uint32_t entity_capacity() const { return entity_capacity_; }
  /// In the order of the description.
  std::span<const Column> columns() const { return columns_; }
  std::span<Column> columns() { return columns_; }

  /// For a part to keep. Null if the match has no such table.
  Column* find(const RowType& type);
  template <class T>
  Rows<T> rows() {
    Column* column = find(row_type<T>);
    assert(column != nullptr);
    return Rows<T>(*column);
  }

  void remove_entities(std::span<const std::uint32_t> keys);
  /// Empties all that ends with a level.
  void clear_level();

  std::uint64_t hash() const;
  /// Differs from its last value if rows have come or gone.
  std::uint64_t key_revision() const;

  /// Of all keys and rows, in bytes.
  std::size_t state_size() const;
  /// `words` holds `skipped` words of the caller's, and then nothing, or an earlier save of such a
  /// store.
  void save(std::vector<std::uint64_t>& words, std::size_t skipped) const;
  void restore(const std::uint64_t* words);
  void forget_replaced();
  StateImage image() const;
  /// If this rejects, the tables are of no use until a `restore`.
  void load(const StateImage& image);
  void drop_caches();

  /// That each row has an owner. The other parts' checks assume this one.
  void check_state(const Require& require) const;

 private:
  const Table& table_of(const RowType& type) const;

  std::vector<Column> columns_;
  std::vector<const Table*> hashed_;
  std::uint32_t entity_capacity_;
};

}  // namespace reprise::detail
