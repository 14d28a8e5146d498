#pragma once

#include <optional>
#include <vector>

#include "described/state_view.hpp"
#include "state/packed_rows.hpp"

namespace reprise {

/// One described table of a state, with its rows found by key and its leaves by path.
/// A table or a leaf that the state lacks reads as absent, since a file may describe anything.
class TableRows {
 public:
  TableRows(const StateView& state, std::size_t index);
  TableRows(const StateView& state, std::string_view name);

  /// Null if the state lacks the table.
  const TableDescription* description() const { return table_; }
  std::span<const std::uint32_t> keys() const { return view_.keys; }
  const std::byte* row(std::size_t index) const { return view_.rows.data() + (index * row_size_); }
  /// Which row has this key.
  std::optional<std::size_t> find(std::uint32_t key) const;

  /// A leaf's raw value, if the state's viewer is sent it.
  std::optional<std::int64_t> number(std::uint32_t key, std::string_view path,
                                     bool owned = true) const;
  /// A text, a name or an enumerator. Empty if it is absent.
  std::string text(std::uint32_t key, std::string_view path) const;

 private:
  const Leaf* leaf(std::string_view path) const;

  const StateView* state_;
  const TableDescription* table_ = nullptr;
  TableView view_;
  std::size_t row_size_ = 0;
  mutable std::vector<Leaf> leaves_;
  std::vector<std::uint32_t> by_key_;
};

/// A scope's hashed tables that have any rows.
std::vector<TableRows> tables_in(const StateView& state, Scope scope);
/// The keys that any of these has, lowest first.
std::vector<std::uint32_t> keys_of(std::span<const TableRows> tables);

/// Whether a state's viewer is sent a field of this audience. `owned` if the entity is its own.
bool is_shown(const StateView& state, Audience audience, bool owned);

/// The text in a packed value of kind text.
std::string_view packed_text(const Field& field, const std::byte* packed);

}  // namespace reprise
