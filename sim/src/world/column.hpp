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

}  // namespace reprise::detail
