#pragma once

#include <cassert>

#include "reprise/state/table.hpp"

namespace reprise::detail {

/// A table whose type is known. A part holds a const one for each table that it only reads.
template <class T>
class Rows {
 public:
  explicit Rows(Table& rows) : table_(&rows) { assert(&rows.type() == &row_type<T>); }

  const Table& table() const { return *table_; }
  Table& table() { return *table_; }
  std::uint32_t size() const { return table_->size(); }
  std::span<const std::uint32_t> keys() const { return table_->keys(); }
  std::span<const T> all() const { return {table_->read<T>(), size()}; }
  std::span<T> edit_all() { return {table_->write<T>(), size()}; }

  // By row number

  std::uint32_t key(std::uint32_t row) const {
    assert(row < size());
    return table_->key(row);
  }
  const T& operator[](std::uint32_t row) const {
    assert(row < size());
    return table_->read<T>()[row];
  }
  T& edit_row(std::uint32_t row) {
    assert(row < size());
    return table_->write_row<T>(row);
  }

  // By key

  bool has(std::uint32_t key) const { return table_->find(key) != Table::absent; }
  const T* find(std::uint32_t key) const {
    const std::uint32_t row = table_->find(key);
    return row == Table::absent ? nullptr : &(*this)[row];
  }
  /// These two take a key that is there.
  const T& at(std::uint32_t key) const { return (*this)[table_->find(key)]; }
  T& edit(std::uint32_t key) { return edit_row(table_->find(key)); }
  T& add(std::uint32_t key, const T& value = {}) { return edit_row(table_->add(key)) = value; }
  void remove(std::uint32_t key) { table_->remove({&key, 1}); }

 private:
  Table* table_;
};

/// Finds the rows of keys that mostly come in the table's own order. It holds the table's
/// addresses, so that a hot loop need not load them again; no row may come or go while it lives.
template <class T>
class RowWalk {
 public:
  explicit RowWalk(const Rows<std::remove_const_t<T>>& rows)
    requires std::is_const_v<T>
      : table_(&rows.table()), keys_(rows.keys()), rows_(rows.all().data()) {}
  explicit RowWalk(Rows<T>& rows)
    requires(!std::is_const_v<T>)
      : table_(&rows.table()), keys_(rows.keys()), rows_(rows.edit_all().data()) {}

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
  T* rows_;
  std::uint32_t row_ = Table::absent;
};

}  // namespace reprise::detail
