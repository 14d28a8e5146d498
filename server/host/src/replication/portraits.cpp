#include "replication/portraits.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace reprise {
namespace {

/// Adds each change to the first that has its key.
void join_by_key(std::vector<EntityChange>& list) {
  std::size_t count = 0;
  for (const EntityChange& change : list) {
    if (count == 0 || list[count - 1].key != change.key) {
      list[count++] = change;
      continue;
    }
    EntityChange& first = list[count - 1];
    first.old_owner = std::min(first.old_owner, change.old_owner);
    first.new_owner = std::min(first.new_owner, change.new_owner);
    first.loses_rows |= change.loses_rows;
    first.tables |= change.tables;
  }
  list.resize(count);
}

}  // namespace

void Portrait::add(const StateLayout& layout, std::size_t table, const std::byte* row) {
  rows.push_back({static_cast<std::uint32_t>(table), static_cast<std::uint32_t>(bytes.size())});
  bytes.insert(bytes.end(), row, row + layout.tables[table].row_size);
}

PortraitPointer pruned(const StateLayout& layout, const PortraitPointer& portrait,
                       const PortraitPointer& current) {
  if (!portrait || !current) {
    return nullptr;
  }
  const boost::intrusive_ptr rest(new Portrait());
  for (const Portrait::Row& row : portrait->rows) {
    if (std::ranges::binary_search(current->rows, row.table, {}, &Portrait::Row::table)) {
      rest->add(layout, row.table, portrait->bytes_of(row));
    }
  }
  return rest->rows.empty() ? nullptr : rest;
}

std::span<const EntityChange> Portraits::changes(Holding from, Holding to) {
  if (!from.visible.empty() || !to.visible.empty()) {
    list_changes(from, to, own_changes_);
    return own_changes_;
  }
  Changes& shared = shared_changes_;
  if (shared.from != from.capture.number || shared.to != to.capture.number) {
    shared.from = from.capture.number;
    shared.to = to.capture.number;
    list_changes(from, to, shared.list);
  }
  return shared.list;
}

void Portraits::list_changes(Holding from, Holding to, std::vector<EntityChange>& list) const {
  list.clear();
  std::uint64_t bit = 1;
  for (const std::size_t table : layout_->replicated) {
    bit = std::rotl(bit, 1);
    const CapturedTable& before = *from.capture.tables[table];
    const CapturedTable& after = *to.capture.tables[table];
    if (&before == &after && from.visible.empty() && to.visible.empty()) {
      continue;
    }
    const std::size_t listed = list.size();
    const std::size_t size = layout_->tables[table].row_size;
    pair_rows(before, after, [&](std::uint32_t key, RowIndex old_row, RowIndex new_row) {
      const bool was = old_row && from.shows(table, *old_row);
      const bool is = new_row && to.shows(table, *new_row);
      const std::byte* old_bytes = was ? before.row(*old_row, false) : nullptr;
      const std::byte* new_bytes = is ? after.row(*new_row, false) : nullptr;
      const bool differs = new_bytes != nullptr &&
                           (old_bytes == nullptr || std::memcmp(old_bytes, new_bytes, size) != 0);
      const EntityChange change{key, was ? before.owner(*old_row) : no_seat,
                                is ? after.owner(*new_row) : no_seat,
                                old_bytes != nullptr && new_bytes == nullptr, differs ? bit : 0};
      if (differs || change.loses_rows || change.old_owner != no_seat ||
          change.new_owner != no_seat) {
        list.push_back(change);
      }
    });
    std::ranges::inplace_merge(list, list.begin() + static_cast<std::ptrdiff_t>(listed), {},
                               &EntityChange::key);
    join_by_key(list);
  }
}

PortraitPointer Portraits::of(std::uint32_t key, Holding holding, Seats seats) {
  if (holding.visible.empty()) {
    Album& album = albums_[holding.capture.number % albums_.size()];
    if (album.capture < holding.capture.number) {
      album.capture = holding.capture.number;
      album.portraits.clear();
    }
    if (album.capture == holding.capture.number) {
      const auto [found, is_new] = album.portraits.try_emplace(key);
      if (is_new) {
        found->second = paint(key, holding, {}, ++last_serial_);
      }
      if (!includes(seats, found->second.owner)) {
        return found->second.portrait;
      }
    }
  }
  return paint(key, holding, seats, 0).portrait;
}

Portraits::Shared Portraits::paint(std::uint32_t key, Holding holding, Seats seats,
                                   std::uint64_t serial) const {
  boost::intrusive_ptr<Portrait> portrait;
  SeatId owner = no_seat;
  for (const std::size_t table : layout_->replicated) {
    const CapturedTable& rows = *holding.capture.tables[table];
    const RowIndex index = find_key(rows.keys, key);
    if (!index) {
      continue;
    }
    owner = std::min(owner, rows.owner(*index));
    if (const std::byte* row = holding.row(table, *index, seats)) {
      if (!portrait) {
        portrait.reset(new Portrait());
        portrait->serial = serial;
      }
      portrait->add(*layout_, table, row);
    }
  }
  return {owner, std::move(portrait)};
}

}  // namespace reprise
