#pragma once

#include <string>

#include "reprise/game.hpp"

namespace reprise::detail {

/// A table, and its place in the state.
struct Column : Table {
  Column(std::string table_name, const RowType& row, std::uint32_t capacity, Scope keyed_by,
         Lifetime lasts)
      : Table(row, capacity), name(std::move(table_name)), scope(keyed_by), lifetime(lasts) {}

  std::string name;
  Scope scope;
  Lifetime lifetime;
  bool hashed = true;
  /// Caches, which may stay true after the last such row has gone.
  bool holds_actors = false;
  bool holds_controllers = false;
};

/// A table whose type is known.
template <class T>
class Rows {
 public:
  Rows() = default;
  explicit Rows(Table& rows) : table_(&rows) {}

  Table& table() const { return *table_; }
  std::uint32_t size() const { return table_->size(); }
  std::uint32_t key(std::uint32_t row) const { return table_->key(row); }
  const T& operator[](std::uint32_t row) const { return table_->read<T>()[row]; }
  T& edit_row(std::uint32_t row) const { return table_->write<T>()[row]; }

  const T* find(std::uint32_t key) const {
    const std::uint32_t row = table_->find(key);
    return row == Table::absent ? nullptr : &(*this)[row];
  }
  /// These two take a key that is there.
  const T& at(std::uint32_t key) const { return (*this)[table_->find(key)]; }
  T& edit(std::uint32_t key) const { return edit_row(table_->find(key)); }
  T& add(std::uint32_t key, const T& value = {}) const {
    return edit_row(table_->add(key)) = value;
  }

 private:
  Table* table_ = nullptr;
};

/// Finds the rows of keys that mostly come in the table's own order. It holds the table's
/// addresses, so that a hot loop need not load them again; no row may come or go while it lives.
template <class T>
class RowWalk {
 public:
  explicit RowWalk(const Rows<std::remove_const_t<T>>& rows)
      : table_(&rows.table()), keys_(table_->keys()) {
    if constexpr (std::is_const_v<T>) {
      rows_ = rows.table().template read<T>();
    } else {
      rows_ = rows.table().template write<T>();
    }
  }

  /// False if the key has no row.
  bool seek(std::uint32_t key) {
    ++row_;
    if (row_ < keys_.size() && keys_[row_] == key) [[likely]] {
      return true;
    }
    row_ = table_->find(key);
    return row_ != Table::absent;
  }
  std::uint32_t row() const { return row_; }
  T& operator*() const { return rows_[row_]; }
  T* operator->() const { return rows_ + row_; }

 private:
  const Table* table_;
  std::span<const std::uint32_t> keys_;
  T* rows_ = nullptr;
  std::uint32_t row_ = Table::absent;
};

}  // namespace reprise::detail
