#include "game/geometry_tables.hpp"

#include <algorithm>

#include "text/words.hpp"

namespace reprise::detail {

namespace {

constexpr GeometryNeeds body_needs = (1U << body_types.size()) - 1;

}  // namespace

GeometryNeeds geometry_needs(const Level& level) {
  constexpr std::size_t last = geometry_types.size() - 1;
  GeometryNeeds needs = level.map ? 1U << last : 0;
  for (const Level::Actor& actor : level.actors) {
    needs |= same_word(actor.type, Prop::name) ? body_needs : 0;
    for (const Level::Value& value : actor.values) {
      for (std::size_t at = 0; at < last; ++at) {
        needs |= same_word(value.component, geometry_types[at]->name) ? 1U << at : 0;
      }
    }
  }
  return needs;
}

std::vector<TableSpec> geometry_tables(const Registry& registry, GeometryNeeds needs) {
  std::vector<TableSpec> tables;
  if (registry.physics &&
      (!registry.physics->options.only_in_levels || (needs & body_needs) != 0)) {
    needs |= body_needs | need_of(row_type<Roll>) | need_of(row_type<Hull>) |
             need_of(row_type<Compound>);
    tables = {{&row_type<BodyState>},
              {&row_type<JointState>},
              {.type = &row_type<ContactImpulse>,
               .scope = Scope::pair,
               .lifetime = Lifetime::level,
               .pairs_per_entity = 24}};
  } else {
    needs &= ~body_needs;
  }
  for (std::size_t at = 0; at < geometry_types.size(); ++at) {
    const RowType* type = geometry_types[at];
    const auto has_name = [&](const ComponentEntry& own) {
      return same_word(own.type->name, type->name);
    };
    if (((needs >> at) & 1U) == 0) {
      continue;
    }
    if (type == &row_type<OpenMap>) {
      tables.push_back({type, Scope::match, Lifetime::level});
    } else if (std::ranges::none_of(registry.components, has_name)) {
      tables.push_back({.type = type, .in_levels = true});
    }
  }
  return tables;
}

bool describes(const Description& description, const RowType& type) {
  return std::ranges::any_of(description.tables, [&](const TableDescription& table) {
    return table.row.name == type.name && table.row == type.describe();
  });
}

}  // namespace reprise::detail
