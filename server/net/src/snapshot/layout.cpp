#include "snapshot/layout.hpp"

#include <algorithm>
#include <utility>

#include "state/packed_rows.hpp"

namespace reprise {
namespace {

TableLayout lay_out(const Field& row, bool may_be_sent) {
  TableLayout layout;
  layout.leaves = leaves(row);
  layout.row_size = packed_size(row);
  if (!may_be_sent) {
    return layout;
  }
  layout.everyone_mask.resize(layout.row_size);
  layout.owner_mask.resize(layout.row_size);
  for (std::uint32_t index = 0; index < layout.leaves.size(); ++index) {
    const Leaf& leaf = layout.leaves[index];
    // Whoever knows a stream knows the future, so not even a game can ask for one to be sent.
    if (leaf.audience == Audience::nobody || leaf.kind == Kind::random) {
      continue;
    }
    layout.sent.push_back(index);
    std::fill_n(layout.owner_mask.data() + leaf.offset, leaf.size, std::byte{0xFF});
    if (leaf.audience == Audience::everyone) {
      std::fill_n(layout.everyone_mask.data() + leaf.offset, leaf.size, std::byte{0xFF});
      layout.has_public = true;
    } else {
      layout.has_private = true;
    }
  }
  return layout;
}

}  // namespace

StateLayout::StateLayout(Description described) : description(std::move(described)) {
  tables.reserve(description.tables.size());
  for (const TableDescription& table : description.tables) {
    tables.push_back(
        lay_out(table.row, table.scope == Scope::entity || table.scope == Scope::match));
    if (!tables.back().sent.empty()) {
      replicated.push_back(tables.size() - 1);
    }
  }
  for (const Field& event : description.events) {
    const bool is_sent = event.audience != Audience::nobody;
    events.push_back(lay_out(event, is_sent));
    sends_events |= is_sent;
  }
}

std::optional<std::size_t> StateLayout::index_of(std::string_view table) const {
  const TableDescription* found = find_table(description, table);
  if (found == nullptr) {
    return std::nullopt;
  }
  return static_cast<std::size_t>(found - description.tables.data());
}

std::optional<std::size_t> find_key(std::span<const std::uint32_t> keys, std::uint32_t key) {
  const auto found = std::lower_bound(keys.begin(), keys.end(), key);
  if (found == keys.end() || *found != key) {
    return std::nullopt;
  }
  return static_cast<std::size_t>(found - keys.begin());
}

}  // namespace reprise
