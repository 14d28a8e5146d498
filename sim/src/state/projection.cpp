#include "state/projection.hpp"

#include <algorithm>
#include <cstring>

#include "reprise/simulation.hpp"
#include "state/hash.hpp"
#include "world/engine.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

/// A thing's own name wins over another's former name.
template <class Item, class FieldOf>
const Item* find_by_name(const std::vector<Item>& items, const std::string& name, FieldOf field) {
  for (const auto which : {&Field::name, &Field::former_name}) {
    for (const Item& item : items) {
      if (field(item).*which == name) {
        return &item;
      }
    }
  }
  return nullptr;
}

/// Pairs the parts of a recorded field with those of a current one.
struct FieldMatcher {
  struct Span {
    std::size_t from = 0;
    std::size_t size = 0;
  };

  void match(const Field& recorded, const Field& current, std::size_t from,
             const std::string& path) {
    if (recorded.kind != current.kind || recorded.count > current.count) {
      missing.push_back(path);
      return;
    }
    switch (recorded.kind) {
      case Kind::record:
      case Kind::vector:
        match_children(recorded, current, from, path);
        break;
      case Kind::list:
        take(from, sizeof(std::uint16_t));
        match_items(recorded, current, from + sizeof(std::uint16_t), path);
        break;
      case Kind::array:
        match_items(recorded, current, from, path);
        break;
      case Kind::optional:
        take(from, 1);
        match(recorded.children[0], current.children[0], from + 1, path);
        break;
      default:
        take(from, packed_size(recorded));
    }
  }

  void match_children(const Field& recorded, const Field& current, std::size_t from,
                      const std::string& path) {
    for (const Field& child : recorded.children) {
      const Field* twin = find_by_name(current.children, child.name, std::identity{});
      if (twin == nullptr) {
        missing.push_back(path + "." + child.name);
        continue;
      }
      std::size_t offset = from;
      for (const Field* earlier = current.children.data(); earlier != twin; ++earlier) {
        offset += packed_size(*earlier);
      }
      match(child, *twin, offset, path + "." + child.name);
    }
  }

  void match_items(const Field& recorded, const Field& current, std::size_t from,
                   const std::string& path) {
    const std::size_t stride = packed_size(current.children[0]);
    const std::size_t missing_before = missing.size();
    for (std::size_t i = 0; i < recorded.count && missing.size() == missing_before; ++i) {
      match(recorded.children[0], current.children[0], from + (i * stride), path);
    }
  }

  void take(std::size_t from, std::size_t size) {
    if (!spans.empty() && spans.back().from + spans.back().size == from) {
      spans.back().size += size;
    } else {
      spans.push_back({from, size});
    }
  }

  std::vector<Span> spans;
  std::vector<std::string> missing;
};

}  // namespace

Projection::Projection(const Description& recorded, const Description& current) {
  identical_ = recorded.tables.size() == current.tables.size();
  for (const TableDescription& table : recorded.tables) {
    const std::size_t index = tables_.size();
    const Table& matched = tables_.emplace_back(match_table(table, current));
    identical_ = identical_ && matched.identical && matched.source == index &&
                 table.hashed == current.tables[index].hashed;
  }
}

Projection::Table Projection::match_table(const TableDescription& recorded,
                                          const Description& current) {
  Table table;
  table.hashed = recorded.hashed;
  const TableDescription* twin =
      find_by_name(current.tables, recorded.row.name,
                   [](const TableDescription& item) -> const Field& { return item.row; });
  if (twin == nullptr || twin->scope != recorded.scope) {
    // Every event that is heard has a table for its timers, used or not. One that is gone reads
    // as empty, so it matters only to a replay that did set such a timer.
    if (recorded.hashed && recorded.scope != Scope::timer) {
      missing_.push_back(recorded.row.name);
    }
    return table;
  }
  FieldMatcher matcher;
  matcher.match(recorded.row, twin->row, 0, recorded.row.name);
  table.size = packed_size(recorded.row);
  table.source_size = packed_size(twin->row);
  table.identical =
      matcher.missing.empty() && matcher.spans.size() <= 1 && table.size == table.source_size;
  if (!recorded.hashed && !table.identical) {
    return table;
  }
  table.source = static_cast<std::size_t>(twin - current.tables.data());
  missing_.insert(missing_.end(), matcher.missing.begin(), matcher.missing.end());
  std::uint32_t to = 0;
  for (const auto [from, size] : matcher.spans) {
    table.copies.push_back(
        {static_cast<std::uint32_t>(from), to, static_cast<std::uint32_t>(size)});
    to += static_cast<std::uint32_t>(size);
  }
  return table;
}

std::span<const std::byte> Projection::rows(const Table& table, TableView source) {
  if (table.identical) {
    return source.rows;
  }
  scratch_.resize(source.keys.size() * table.size);
  for (std::size_t row = 0; row < source.keys.size(); ++row) {
    for (const Copy& copy : table.copies) {
      std::memcpy(&scratch_[(row * table.size) + copy.to],
                  &source.rows[(row * table.source_size) + copy.from], copy.size);
    }
  }
  return scratch_;
}

std::uint64_t Projection::hash(const Simulation& simulation) {
  if (identical_) {
    return simulation.hash();
  }
  const auto& columns = detail::Engine::of(simulation.world()).columns;
  detail::StateHash state;
  for (const Table& table : tables_) {
    if (!table.hashed) {
      continue;
    }
    if (table.identical) {
      state.add(columns[*table.source].hashes());
    } else {
      const TableView source =
          table.source ? inspection::table(simulation, *table.source) : TableView{};
      state.add(source.keys, rows(table, source));
    }
  }
  return state.value();
}

StateImage Projection::image(const Simulation& simulation) {
  StateImage image;
  for (const Table& table : tables_) {
    const TableView source =
        table.source ? inspection::table(simulation, *table.source) : TableView{};
    const std::span<const std::byte> packed = rows(table, source);
    image.tables.push_back(
        {{source.keys.begin(), source.keys.end()}, {packed.begin(), packed.end()}});
  }
  return image;
}

}  // namespace reprise
