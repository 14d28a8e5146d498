#include "described/table_rows.hpp"

#include <algorithm>
#include <numeric>

#include "codec/bytes.hpp"
#include "state/packed_rows.hpp"

namespace reprise {
namespace {

std::size_t table_index(const Description& description, std::string_view name) {
  const TableDescription* table = find_table(description, name);
  return table == nullptr ? description.tables.size()
                          : static_cast<std::size_t>(table - description.tables.data());
}

}  // namespace

TableRows::TableRows(const StateView& state, std::size_t index) : state_(&state) {
  if (index >= state.tables.size()) {
    return;
  }
  table_ = &state.description->tables[index];
  view_ = state.tables[index];
  row_size_ = packed_size(table_->row);
  by_key_.resize(view_.keys.size());
  std::iota(by_key_.begin(), by_key_.end(), 0U);
  if (!std::is_sorted(view_.keys.begin(), view_.keys.end())) {
    std::sort(by_key_.begin(), by_key_.end(), [&](std::uint32_t a, std::uint32_t b) {
      return std::pair(view_.keys[a], a) < std::pair(view_.keys[b], b);
    });
  }
}

TableRows::TableRows(const StateView& state, std::string_view name)
    : TableRows(state, table_index(*state.description, name)) {}

std::optional<std::size_t> TableRows::find(std::uint32_t key) const {
  const auto found = std::partition_point(
      by_key_.begin(), by_key_.end(), [&](std::uint32_t index) { return view_.keys[index] < key; });
  if (found == by_key_.end() || view_.keys[*found] != key) {
    return std::nullopt;
  }
  return *found;
}

const Leaf* TableRows::leaf(std::string_view path) const {
  if (leaves_.empty()) {
    leaves_ = leaves(table_->row);
  }
  const auto found = std::find_if(leaves_.begin(), leaves_.end(),
                                  [&](const Leaf& candidate) { return candidate.path == path; });
  return found == leaves_.end() ? nullptr : &*found;
}

std::optional<std::int64_t> TableRows::number(std::uint32_t key, std::string_view path,
                                              bool owned) const {
  const std::optional<std::size_t> index = find(key);
  const Leaf* found = index ? leaf(path) : nullptr;
  if (found == nullptr || found->kind == Kind::text || !is_shown(*state_, found->audience, owned)) {
    return std::nullopt;
  }
  return read_leaf(*found, row(*index));
}

std::string TableRows::text(std::uint32_t key, std::string_view path) const {
  const std::optional<std::size_t> index = find(key);
  const Leaf* found = index ? leaf(path) : nullptr;
  if (found == nullptr) {
    return {};
  }
  if (found->kind == Kind::text) {
    return std::string(packed_text(*found->field, row(*index) + found->offset));
  }
  return format_leaf(*state_->description, *found, row(*index));
}

std::vector<TableRows> tables_in(const StateView& state, Scope scope) {
  std::vector<TableRows> tables;
  for (std::size_t index = 0; index < state.tables.size(); ++index) {
    const TableDescription& table = state.description->tables[index];
    if (table.scope == scope && table.hashed && !state.tables[index].keys.empty()) {
      tables.emplace_back(state, index);
    }
  }
  return tables;
}

std::vector<std::uint32_t> keys_of(std::span<const TableRows> tables) {
  std::vector<std::uint32_t> keys;
  for (const TableRows& table : tables) {
    keys.insert(keys.end(), table.keys().begin(), table.keys().end());
  }
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

bool is_shown(const StateView& state, Audience audience, bool owned) {
  return !state.viewer || audience == Audience::everyone || (audience == Audience::owner && owned);
}

std::string_view packed_text(const Field& field, const std::byte* packed) {
  const std::string_view all = text_of({packed, field.count});
  return all.substr(0, all.find('\0'));
}

}  // namespace reprise
