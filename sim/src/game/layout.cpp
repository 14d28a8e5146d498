#include "game/layout.hpp"

#include <algorithm>

#include "game/own_state.hpp"
#include "state/hash.hpp"

namespace reprise::detail {
namespace {

constexpr const RowType* engine_events[] = {
    &row_type<ActorSpawned>, &row_type<ActorDestroyed>, &row_type<PossessionChanged>,
    &row_type<PhaseChanged>, &row_type<WorldOpened>,    &row_type<WorldClosed>,
    &row_type<OverlapBegan>, &row_type<OverlapEnded>,   &row_type<Hit>};

std::vector<EventEntry> all_events(const Registry& registry, std::span<const TableSpec> tables) {
  std::vector<EventEntry> events = registry.events;
  const auto add = [&](const RowType* type) {
    if (std::ranges::find(events, type, &EventEntry::type) == events.end()) {
      events.push_back({type, {}});
    }
  };
  std::ranges::for_each(engine_events, add);
  if (std::ranges::count(tables, &row_type<BodyState>, &TableSpec::type) != 0) {
    add(&row_type<Impact>);
  }
  std::ranges::sort(events, {}, [](const EventEntry& entry) { return entry.type->name; });
  return events;
}

/// Those of every version of the rules. A table added here would change released hashes.
std::vector<TableSpec> engine_tables() {
  std::vector<TableSpec> tables;
  for (const RowType* type :
       {&row_type<Transform>, &row_type<Appearance>, &row_type<Tags>, &row_type<Collider>,
        &row_type<Character>, &row_type<CharacterTuning>, &row_type<MoveIntent>}) {
    tables.push_back({.type = type, .in_levels = true});
  }
  tables.push_back({.type = &row_type<PositionHistory>, .hashed = false, .in_levels = true});
  for (const RowType* type :
       {&row_type<Entity>, &row_type<Possession>, &row_type<Controller>, &row_type<Steer>,
        &row_type<Autopilot>, &row_type<PlayerState>, &row_type<CameraChannel>}) {
    tables.push_back({type});
  }
  for (const RowType* type : {&row_type<Seat>, &row_type<HeldControls>, &row_type<HeldActions>}) {
    tables.push_back({type, Scope::seat, Lifetime::match});
  }
  tables.push_back({&row_type<Clock>, Scope::match, Lifetime::match});
  tables.push_back({&row_type<MatchState>, Scope::match, Lifetime::match});
  tables.push_back({&row_type<Timer>, Scope::timer, Lifetime::level});
  tables.push_back({&row_type<Contact>, Scope::pair, Lifetime::level});
  return tables;
}

void add_game_tables(const Registry& registry, std::vector<TableSpec>& tables) {
  for (const auto [type, lifetime] : registry.components) {
    const bool on_entities = lifetime == Lifetime::entity;
    tables.push_back({type, on_entities ? Scope::entity : Scope::match, lifetime});
    tables.back().in_levels = on_entities;
  }
  if (registry.users.type != nullptr) {
    tables.push_back({registry.users.type, Scope::seat, Lifetime::match});
  }
  for (const EventEntry& event : registry.events) {
    const RowType* type = event.type;
    if (!event.handlers.empty() && !is_engine_event(*type)) {
      tables.push_back({type, Scope::timer, Lifetime::level, "timer:" + std::string(type->name)});
    }
  }
  const auto add_stream = [&](RandomStream stream) {
    tables.push_back({&row_type<Stream>, Scope::match, Lifetime::match,
                      std::string(stream_prefix).append(stream.name)});
  };
  add_stream(default_stream);
  std::ranges::for_each(registry.streams, add_stream);
}

std::vector<TableSpec> all_tables(const MatchConfig& config, AddedTables added_tables) {
  std::vector<TableSpec> tables = engine_tables();
  add_game_tables(config.registry(), tables);
  for (TableSpec& added : added_tables(config)) {
    // The game may be older than this table, so it keeps the name.
    while (std::ranges::count(tables, added.name, &TableSpec::name) != 0) {
      added.name += '_';
    }
    tables.push_back(std::move(added));
  }
  std::ranges::sort(tables, {}, &TableSpec::name);
  if (const auto twin = std::ranges::adjacent_find(tables, {}, &TableSpec::name);
      twin != tables.end()) {
    fail("two pieces of state are named " + in_quotes(twin->name) +
         ", perhaps one of them the engine's: rename one with REPRISE_NAMED");
  }
  if (tables.size() > max_tables) {
    fail("a game has at most " + std::to_string(max_tables) + " kinds of state");
  }
  return tables;
}

std::vector<std::string> declared_names(const MatchConfig& config) {
  std::vector<std::string> names;
  for (const Level& level : config.setup().levels) {
    names.push_back(level.name);
  }
  for (const LevelEntry& level : config.registry().levels) {
    names.push_back(level.name);
  }
  if (names.empty()) {
    names.emplace_back(empty_level);
  }
  for (const ClassEntry& type : config.registry().classes) {
    names.emplace_back(type.name);
  }
  for (const ActionInfo& action : config.game().bindings.actions()) {
    names.push_back(action.name);
  }
  const auto by_hash = [](const std::string& name) { return Name(name); };
  std::ranges::sort(names, {}, by_hash);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  if (const auto twin = std::ranges::adjacent_find(names, {}, by_hash); twin != names.end()) {
    reject("the names " + in_quotes(twin[0]) + " and " + in_quotes(twin[1]) +
           " have one hash: rename one");
  }
  std::sort(names.begin(), names.end());
  return names;
}

TableDescription describe_table(const TableSpec& table) {
  Field row = table.type->describe();
  if (row.name != table.name && !row.former_name.empty()) {
    row.former_name = "timer:" + row.former_name;
  }
  row.name = table.name;
  return {std::move(row), table.scope, table.hashed};
}

/// Clients are sent all of an event's fields, unless REPRISE_REPLICATE lists some.
Field describe_event(const EventEntry& event) {
  Field record = event.type->describe();
  if (event.recipients) {
    record.audience = Audience::everyone;
    const bool listed = std::ranges::any_of(
        record.children, [](const Field& field) { return field.audience != Audience::nobody; });
    for (Field& field : record.children) {
      if (field.audience == Audience::owner) {
        fail("the event " + in_quotes(record.name) +
             " has no owner: use REPRISE_REPLICATE, and choose who gets it in Game::send_event");
      }
      field.audience = listed ? field.audience : Audience::everyone;
    }
  }
  return record;
}

}  // namespace

bool is_engine_event(const RowType& type) {
  return std::ranges::count(engine_events, &type) != 0 || &type == &row_type<Impact>;
}

std::vector<TableDescription> declared_tables(const Registry& registry, GeometryNeeds may_need) {
  std::vector<TableSpec> tables = engine_tables();
  add_game_tables(registry, tables);
  std::ranges::copy(geometry_tables(registry, may_need), std::back_inserter(tables));
  std::vector<TableDescription> described(tables.size());
  std::ranges::transform(tables, described.begin(), describe_table);
  return described;
}

Layout::Layout(const MatchConfig& config, AddedTables added_tables)
    : tables(all_tables(config, added_tables)), events(all_events(config.registry(), tables)) {
  const Registry& registry = config.registry();
  for (const LevelEntry& level : registry.levels) {
    const bool replaced = std::ranges::count(config.setup().levels, level.name, &Level::name) != 0;
    level_plans.push_back(
        level.data && !replaced ? plan_level(*level.data, registry.classes, tables) : LevelPlan{});
  }

  Fingerprint all;
  for (const TableSpec& table : tables) {
    description.tables.push_back(describe_table(table));
    all.add(table.type->size);
    for (const Leaf& leaf : leaves(description.tables.back().row)) {
      all.add(leaf.path).add(static_cast<std::uint64_t>(leaf.kind));
    }
    all.add(table.name);
  }
  for (const EventEntry& event : events) {
    description.events.push_back(describe_event(event));
  }
  for (const CommandEntry& command : registry.commands) {
    description.commands.push_back(command.type->describe());
  }
  description.names = declared_names(config);
  validate(description);

  // A sum, since the order of declaration is no matter.
  std::uint64_t classes = 0;
  for (const ClassEntry& type : registry.classes) {
    classes += Fingerprint().add(type.name).add(type.actor ? 1 : type.ai ? 2 : 3).value();
  }
  fingerprint = all.add(classes).value();
}

}  // namespace reprise::detail
