#include "parts/store.hpp"

#include <algorithm>

#include "game/own_state.hpp"
#include "state/hash.hpp"

namespace reprise::detail {
namespace {

const RowType* type_of(const Column& column) { return &column.type(); }

}  // namespace

Store::Store(const Layout& layout, std::uint32_t entity_capacity, int seat_count)
    : entity_capacity_(entity_capacity) {
  columns_.reserve(layout.tables.size());
  hashed_.reserve(layout.tables.size());
  for (const TableSpec& spec : layout.tables) {
    switch (spec.scope) {
      case Scope::match:
        columns_.emplace_back(spec, 1).add(0);
        break;
      case Scope::seat:
        columns_.emplace_back(spec, static_cast<std::uint32_t>(seat_count));
        break;
      case Scope::pair:
        columns_.emplace_back(spec, spec.pairs_per_entity * entity_capacity);
        break;
      default:
        columns_.emplace_back(spec, entity_capacity);
    }
    if (spec.hashed) {
      hashed_.push_back(&columns_.back());
    }
  }
}

Column* Store::find(const RowType& type) {
  const auto found = std::ranges::find(columns_, &type, type_of);
  return found == columns_.end() ? nullptr : &*found;
}

const Table& Store::table_of(const RowType& type) const {
  return *std::ranges::find(columns_, &type, type_of);
}

void Store::remove_entities(std::span<const std::uint32_t> keys) {
  for (Column& column : columns_) {
    if (column.scope == Scope::entity) {
      column.remove(keys);
    }
  }
}

void Store::clear_level() {
  for (Column& column : columns_) {
    if (column.lifetime != Lifetime::match) {
      column.clear();
      if (column.scope == Scope::match) {
        column.add(0);
      }
    }
  }
}

std::uint64_t Store::hash() const {
  StateHash::Parts parts;
  StateHash hash(parts);
  for (const Table* table : hashed_) {
    hash.add(table->hashes());
  }
  return hash.value();
}

std::uint64_t Store::key_revision() const {
  std::uint64_t sum = 0;
  for (const Column& column : columns_) {
    sum += column.key_revision();
  }
  return sum;
}

std::size_t Store::state_size() const {
  std::size_t size = 0;
  for (const Column& column : columns_) {
    size += column.size() * (sizeof(std::uint32_t) + column.type().size);
  }
  return size;
}

void Store::save(std::vector<std::uint64_t>& words, std::size_t skipped) const {
  const std::uint64_t stamp = SavedTable::new_stamp();
  const auto fits = [&] {
    std::uint64_t* place = words.data() + skipped;
    return std::ranges::all_of(columns_, [&](const Column& column) {
      place = SavedTable::save(column, stamp, place);
      return place != nullptr;
    });
  };
  if (words.size() > skipped && fits()) {
    return;
  }
  std::size_t size = skipped;
  for (const Column& column : columns_) {
    size += SavedTable::words_for(column, SavedTable::room_for(column));
  }
  words.resize(size);
  std::uint64_t* place = words.data() + skipped;
  for (const Column& column : columns_) {
    place = SavedTable::lay_out(column, place);
  }
  fits();
}

void Store::restore(const std::uint64_t* words) {
  for (Column& column : columns_) {
    words = SavedTable::restore(column, words, column.replaced);
  }
}

void Store::forget_replaced() {
  for (Column& column : columns_) {
    column.replaced = {};
  }
}

StateImage Store::image() const {
  StateImage image;
  for (const Column& column : columns_) {
    const auto [keys, rows] = column.view();
    image.tables.push_back({{keys.begin(), keys.end()}, {rows.begin(), rows.end()}});
  }
  return image;
}

void Store::load(const StateImage& image) {
  if (image.tables.size() != columns_.size()) {
    reject("a keyframe does not have this game's tables");
  }
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    columns_[i].load(image.tables[i]);
  }
}

void Store::drop_caches() {
  for (Column& column : columns_) {
    column.drop_caches();
  }
}

void Store::check_state(const Require& require) const {
  // In the order of `Scope`.
  const Table* const owners[] = {&table_of(row_type<Entity>), &table_of(row_type<Seat>),
                                 &table_of(row_type<Timer>), nullptr, nullptr};
  for (const Column& column : columns_) {
    require(column.scope != Scope::match || column.size() == 1, column.name, " is missing");
    const Table* owner = owners[static_cast<std::size_t>(column.scope)];
    bool owned = true;
    for (std::uint32_t row = 0; owned && row < column.size(); ++row) {
      const std::uint32_t key = column.key(row);
      owned = owner == nullptr ? key == row : owner->find(key) != Table::absent;
    }
    require(owned, column.name, " has a row for nobody");
  }
}

}  // namespace reprise::detail
