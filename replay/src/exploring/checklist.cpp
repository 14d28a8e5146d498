#include "exploring/checklist.hpp"

#include <algorithm>

#include "reprise/world.hpp"
#include "world/inspection.hpp"

namespace reprise::exploring {

Checklist::Checklist(const Simulation& simulation, Checkmarks& seen)
    : simulation_(&simulation), seen_(&seen) {
  const inspection::OwnNames own = inspection::own_names(simulation);
  const Description& description = simulation.description();
  events_.reserve(description.events.size());
  for (const Field& event : description.events) {
    const bool is_own = std::ranges::count(own.events, event.name) != 0;
    events_.push_back(is_own ? &seen["event " + event.name] : nullptr);
  }
  for (const std::string& name : own.classes) {
    add("class " + name, [&simulation, type = Name(name)] {
      bool found = false;
      simulation.world().each<Entity>(
          [&](ControllerId /*id*/, const Entity& entity) { found = found || entity.type == type; });
      simulation.world().each<Entity>(
          [&](ActorId /*id*/, const Entity& entity) { found = found || entity.type == type; });
      return found;
    });
  }
  for (const std::string& name : own.levels) {
    add("level " + name, [&simulation, name] { return simulation.world().level() == name; });
  }
  for (std::size_t table = 0; table < description.tables.size(); ++table) {
    if (std::ranges::count(own.components, description.tables[table].row.name) != 0) {
      add_enumerators(table);
    }
  }
}

void Checklist::add_enumerators(std::size_t table) {
  const Field& row = simulation_->description().tables[table].row;
  std::map<std::string, std::vector<Leaf>> by_field;
  for (const Leaf& leaf : leaves(row)) {
    if (!leaf.field->enumerators.empty()) {
      by_field[without_indices(leaf.path)].push_back(leaf);
    }
  }
  for (const auto& field : by_field) {
    const std::vector<Leaf>& items = field.second;
    for (const Enumerator& named : items.front().field->enumerators) {
      add(row.name + '.' + field.first + " = " + named.name,
          [match = simulation_, table, size = packed_size(row), items, value = named.value] {
            const std::span<const std::byte> rows = inspection::table(*match, table).rows;
            bool found = false;
            for (std::size_t at = 0; at < rows.size() && !found; at += size) {
              found = std::ranges::any_of(items, [&](const Leaf& leaf) {
                return is_in_use(leaf, &rows[at]) && read_leaf(leaf, &rows[at]) == value;
              });
            }
            return found;
          });
    }
  }
}

void Checklist::add(const std::string& name, std::function<bool()> shows) {
  if (bool& seen = (*seen_)[name]; !seen) {
    unseen_.push_back({&seen, std::move(shows)});
  }
}

void Checklist::hear_events() {
  for (const EventView& event : simulation_->events()) {
    if (events_[event.type] != nullptr) {
      *events_[event.type] = true;
    }
  }
}

void Checklist::look() {
  std::erase_if(unseen_, [](const Item& item) {
    *item.seen = *item.seen || item.shows();
    return *item.seen;
  });
}

}  // namespace reprise::exploring
