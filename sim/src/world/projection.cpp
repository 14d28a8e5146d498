#include "world/projection.hpp"

#include <algorithm>
#include <cstring>

#include "reprise/simulation.hpp"
#include "state/field_match.hpp"
#include "state/hash.hpp"
#include "world/engine.hpp"
#include "world/inspection.hpp"

namespace reprise {

Projection::Projection(const Description& recorded, const Description& current) {
  identical_ = recorded.tables.size() == current.tables.size();
  for (const TableDescription& table : recorded.tables) {
    const std::size_t index = tables_.size();
    const Table& matched = tables_.emplace_back(
        match_table(table, detail::find_twin(table.row, recorded.tables, current.tables), current));
    identical_ = identical_ && matched.identical && matched.source == index &&
                 table.hashed == current.tables[index].hashed;
  }
}

Projection::Table Projection::match_table(const TableDescription& recorded,
                                          const TableDescription* twin,
                                          const Description& current) {
  Table table;
  table.hashed = recorded.hashed;
  if (twin == nullptr || twin->scope != recorded.scope) {
    // Every event that is heard has a table for its timers, used or not. One that is gone reads
    // as empty, so it matters only to a replay that did set such a timer.
    // The same goes for the engine's tables that come and go with the bindings.
    if (recorded.hashed && recorded.scope != Scope::timer &&
        !recorded.row.name.starts_with("engine:")) {
      missing_.push_back(recorded.row.name);
    }
    return table;
  }
  const detail::FieldMatch match = detail::match_fields(recorded.row, twin->row);
  for (const detail::FieldMatch::Pair& pair : match.pairs) {
    if (!table.copies.empty() &&
        table.copies.back().from + table.copies.back().size == pair.offered_at) {
      table.copies.back().size += pair.size;
    } else {
      table.copies.push_back({pair.offered_at, pair.wanted_at, pair.size});
    }
  }
  table.size = packed_size(recorded.row);
  table.source_size = packed_size(twin->row);
  table.identical =
      match.gaps.empty() && table.copies.size() <= 1 && table.size == table.source_size;
  if (recorded.hashed || table.identical) {
    table.source = static_cast<std::size_t>(twin - current.tables.data());
    for (const detail::FieldMatch::Gap& gap : match.gaps) {
      missing_.push_back(gap.path);
    }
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
  const auto columns = detail::Engine::of(simulation.world()).store().columns();
  detail::StateHash::Parts parts;
  detail::StateHash state(parts);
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
