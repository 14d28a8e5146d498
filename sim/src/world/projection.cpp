#include "world/projection.hpp"

#include <algorithm>
#include <cstring>

#include "reprise/simulation.hpp"
#include "state/field_match.hpp"
#include "state/hash.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

using Lack = detail::FieldMatch::Lack;

/// Every event that is heard has a table for its timers, used or not, and some of the engine's
/// tables come and go with the bindings. Where one is absent it counts as empty.
bool comes_and_goes(const TableDescription& table) {
  return table.scope == Scope::timer || table.row.name.starts_with("engine:");
}

const Leaf& leaf_starting_at(const std::vector<Leaf>& all, std::uint32_t offset) {
  return *std::ranges::lower_bound(all, offset, {}, &Leaf::offset);
}

}  // namespace

Projection::Projection(const Description& recorded, const Simulation& simulation)
    : class_names_(recorded, simulation.description(),
                   inspection::renamed_classes(simulation.game())) {
  const Description& current = simulation.description();
  identical_ = recorded.tables.size() == current.tables.size();
  for (const TableDescription& table : recorded.tables) {
    const std::size_t index = tables_.size();
    match_table(table, detail::find_twin(table.row, recorded.tables, current.tables), current);
    identical_ = identical_ && tables_.back().identical && tables_.back().source == index &&
                 table.hashed == current.tables[index].hashed;
  }
}

void Projection::match_table(const TableDescription& recorded, const TableDescription* twin,
                             const Description& current) {
  Table& table = tables_.emplace_back();
  recipes_.emplace_back().size = packed_size(recorded.row);
  table.hashed = recorded.hashed;
  if (twin == nullptr || twin->scope != recorded.scope) {
    table.gone = recorded.hashed && !comes_and_goes(recorded);
    if (table.gone) {
      missing_.push_back(recorded.row.name);
    }
    return;
  }
  table.identical = recorded.row == twin->row && (class_names_.same() || !recorded.hashed);
  if (table.identical || recorded.hashed) {
    table.source = static_cast<std::size_t>(twin - current.tables.data());
  }
  if (!table.identical && recorded.hashed) {
    match_fields(recorded.row, twin->row);
  }
}

void Projection::match_fields(const Field& recorded, const Field& current) {
  Table& table = tables_.back();
  Recipe& recipe = recipes_.back();
  recipe.source_size = packed_size(current);
  table.origins.assign(recipe.size, Table::nowhere);
  const std::vector<Leaf> wanted = leaves(recorded);
  const std::vector<Leaf> offered = leaves(current);
  const detail::FieldMatch match = detail::match_fields(recorded, current);
  for (const detail::FieldMatch::Pair& pair : match.pairs) {
    const Leaf& source = leaf_starting_at(offered, pair.offered_at);
    Conversion conversion(leaf_starting_at(wanted, pair.wanted_at), source, class_names_);
    const Copy copy{pair.offered_at, pair.wanted_at, std::min(pair.size, source.size)};
    std::fill_n(&table.origins[copy.to], conversion.is_copy() ? copy.size : pair.size, copy.from);
    Copy* last = recipe.copies.empty() ? nullptr : &recipe.copies.back();
    if (!conversion.is_copy()) {
      recipe.conversions.push_back(std::move(conversion));
    } else if (last != nullptr && last->from + last->size == copy.from &&
               last->to + last->size == copy.to) {
      last->size += copy.size;
    } else {
      recipe.copies.push_back(copy);
    }
  }
  for (const auto& [path, lack] : match.gaps) {
    (lack == Lack::other_number ? retyped_ : missing_).push_back(path);
  }
  table.identical = match.gaps.empty() && recipe.conversions.empty() && recipe.copies.size() <= 1 &&
                    recipe.size == recipe.source_size;
}

void Projection::disregard(std::size_t table, const std::vector<bool>& bytes) {
  std::erase_if(recipes_[table].conversions,
                [&](const Conversion& conversion) { return bytes[conversion.wanted().offset]; });
}

std::optional<TableView> Projection::view(std::size_t table, const Simulation& simulation) {
  const std::optional<std::size_t> index = tables_[table].source;
  const TableView source = index ? inspection::table(simulation, *index) : TableView{};
  if (tables_[table].identical) {
    return source;
  }
  const Recipe& recipe = recipes_[table];
  scratch_.assign(source.keys.size() * recipe.size, std::byte{});
  for (std::size_t row = 0; row < source.keys.size(); ++row) {
    const std::byte* from = source.rows.data() + (row * recipe.source_size);
    std::byte* to = scratch_.data() + (row * recipe.size);
    for (const Copy& copy : recipe.copies) {
      std::memcpy(to + copy.to, from + copy.from, copy.size);
    }
    for (const Conversion& conversion : recipe.conversions) {
      const std::optional<std::int64_t> value = conversion.read(from);
      if (!value) {
        return std::nullopt;
      }
      write_leaf(conversion.wanted(), to, *value);
    }
  }
  return TableView{source.keys, scratch_};
}

Projection::Hashes Projection::hashes(std::size_t table, const Simulation& simulation) {
  if (tables_[table].identical) {
    return inspection::table_hashes(simulation, *tables_[table].source);
  }
  const std::optional<TableView> rows = view(table, simulation);
  return rows ? detail::StateHash::of_table(*rows) : Hashes{};
}

std::uint64_t Projection::hash(const Simulation& simulation) {
  if (identical_) {
    return simulation.hash();
  }
  detail::StateHash::Parts parts;
  detail::StateHash state(parts);
  for (std::size_t table = 0; table < tables_.size(); ++table) {
    if (tables_[table].hashed) {
      state.add(hashes(table, simulation));
    }
  }
  return state.value();
}

StateImage Projection::image(const Simulation& simulation) {
  StateImage image;
  for (std::size_t table = 0; table < tables_.size(); ++table) {
    const std::optional<TableView> seen = view(table, simulation);
    if (!seen) {
      fail(simulation.description().tables[*tables_[table].source].row.name +
           " holds a value that the build which began this recording had no way to hold");
    }
    image.tables.push_back(
        {{seen->keys.begin(), seen->keys.end()}, {seen->rows.begin(), seen->rows.end()}});
  }
  return image;
}

std::vector<std::string> state_only_in(const Description& first, const Description& second) {
  std::vector<std::string> names;
  for (const TableDescription& table : first.tables) {
    const TableDescription* twin = detail::find_twin(table.row, first.tables, second.tables);
    if (!table.hashed || comes_and_goes(table)) {
      continue;
    }
    if (twin == nullptr) {
      names.push_back(table.row.name);
      continue;
    }
    for (const auto& [path, lack] : detail::match_fields(table.row, twin->row).gaps) {
      if (lack == Lack::absent || lack == Lack::other_type) {
        names.push_back(path);
      }
    }
  }
  return names;
}

}  // namespace reprise
