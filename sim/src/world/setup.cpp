// Builds an engine for one game and one setup: settings, tables, levels and the description.

#include <algorithm>

#include "game/lookup.hpp"
#include "state/hash.hpp"
#include "world/engine.hpp"
#include "world/level_plan.hpp"

namespace reprise {
namespace detail {
namespace {

constexpr int default_actor_limit = 2048;
constexpr int largest_actor_limit = 2'000'000;
constexpr int highest_tick_rate = 240;
/// A controller and a pawn, and one of each more that waits for the flush.
constexpr std::size_t entities_per_player = 4;
constexpr std::uint32_t contacts_per_entity = 4;
constexpr RandomStream default_stream{"default"};

std::uint32_t entity_capacity(const Engine& engine) {
  const int actors =
      engine.game.actor_limit ? engine.game.actor_limit(engine) : default_actor_limit;
  if (actors < 0 || actors > largest_actor_limit) {
    fail("Game::actor_limit must be from 0 to " + std::to_string(largest_actor_limit));
  }
  std::size_t declared = 0;
  for (const Level& level : engine.setup.levels) {
    declared = std::max(declared, level.actors.size());
  }
  for (const LevelEntry& level : engine.registry.levels) {
    declared = std::max(declared, level.data ? level.data->actors.size() : 0);
  }
  const std::size_t players = static_cast<std::size_t>(engine.seat_count) + engine.setup.bots;
  return static_cast<std::uint32_t>(static_cast<std::size_t>(actors) + declared +
                                    (entities_per_player * players));
}

std::vector<std::string> declared_names(const Engine& engine) {
  std::vector<std::string> names;
  names.reserve(engine.registry.classes.size() + engine.levels.size() + Bindings::max_actions);
  for (const ClassEntry& type : engine.registry.classes) {
    names.emplace_back(type.name);
  }
  for (const LevelEntry& level : engine.levels) {
    names.push_back(level.name);
  }
  for (const ActionInfo& action : engine.game.bindings.actions()) {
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

}  // namespace

Engine::Engine(const Game& played, MatchSetup given)
    : game(played),
      registry(played.registry_),
      setup(std::move(given)),
      events(registry.events),
      resting_seat(played.bindings) {
  if (game.tick_rate < 1 || game.tick_rate > highest_tick_rate) {
    fail("Game::tick_rate must be from 1 to " + std::to_string(highest_tick_rate));
  }
  if (setup.bots > max_bots) {
    reject("a match has at most " + std::to_string(max_bots) + " bots");
  }
  tick_rate_ = game.tick_rate;
  choose_rules();
  choose_settings();
  const std::uint32_t capacity = entity_capacity(*this);
  make_columns(capacity);
  link_columns();
  plan_levels();
  describe();

  doomed = Table(row_type<Doomed>, capacity);
  events.reserve(capacity);
  drivers.reserve(capacity);
  tickers.reserve(capacity);
  proxies.reserve(capacity);
  scratch_keys.reserve(capacity);
  scratch_solids.reserve(capacity);
  scratch_contacts.reserve(capacity);
  player_indexes.reset(capacity);
  seat_actions.assign(static_cast<std::size_t>(seat_count), resting_seat);
  if (find_class(registry.player_class)->player->source() == nullptr) {
    stock_steering.emplace(game.bindings, game.name, tick_rate_);
  }
  open(levels.front());
}

const ClassEntry* Engine::find_class(Name type) const {
  const auto found = std::ranges::find(registry.classes, type, &ClassEntry::id);
  return found == registry.classes.end() ? nullptr : &*found;
}

void Engine::choose_rules() {
  setup.rules_version = setup.rules_version == 0 ? game.rules_version : setup.rules_version;
  if (const std::string problem = rules_problem(game, setup.rules_version); !problem.empty()) {
    reject("this match " + problem);
  }
  for (const Name type : {registry.pawn_class, registry.player_class, registry.ai_class}) {
    if (type && find_class(type) == nullptr) {
      fail("a class that the mode names takes arguments: give them with Game::add_class");
    }
  }
}

void Engine::choose_settings() {
  const std::vector<SettingInfo>& settings = registry.settings;
  for (const SettingInfo& setting : settings) {
    setting_values.push_back(setting.initial);
  }
  for (const SettingValue& value : setup.settings) {
    const SettingInfo& setting = setting_named(game, value.name);
    setting_values[static_cast<std::size_t>(&setting - settings.data())] =
        setting.parse(value.text);
  }
  setup.settings.clear();
  for (std::size_t i = 0; i < settings.size(); ++i) {
    setup.settings.push_back(
        {std::string(settings[i].name), settings[i].format(setting_values[i])});
  }
  const std::int64_t wanted = raw_setting(seats_setting);
  if (wanted < 0 || wanted > max_seats) {
    reject("a match has at most " + std::to_string(max_seats) + " seats");
  }
  seat_count = static_cast<int>(wanted);
}

void Engine::make_columns(std::uint32_t capacity) {
  const auto add = [&](const RowType& type, std::uint32_t rows, Scope scope, Lifetime lifetime,
                       std::string name = {}) {
    columns.emplace_back(name.empty() ? std::string(type.name) : std::move(name), type, rows, scope,
                         lifetime);
  };
  for (const RowType* type :
       {&row_type<Entity>, &row_type<Transform>, &row_type<Appearance>, &row_type<Tags>,
        &row_type<Collider>, &row_type<Character>, &row_type<CharacterTuning>,
        &row_type<MoveIntent>, &row_type<Possession>, &row_type<Controller>, &row_type<Steer>,
        &row_type<Autopilot>, &row_type<PlayerState>, &row_type<CameraChannel>}) {
    add(*type, capacity, Scope::entity, Lifetime::entity);
  }
  add(row_type<PositionHistory>, capacity, Scope::entity, Lifetime::entity);
  columns.back().hashed = false;
  for (const RowType* type : {&row_type<Seat>, &row_type<HeldControls>, &row_type<HeldActions>}) {
    add(*type, static_cast<std::uint32_t>(seat_count), Scope::seat, Lifetime::match);
  }
  add(row_type<Clock>, 1, Scope::match, Lifetime::match);
  add(row_type<MatchState>, 1, Scope::match, Lifetime::match);
  add(row_type<Timer>, capacity, Scope::timer, Lifetime::level);
  add(row_type<Contact>, contacts_per_entity * capacity, Scope::pair, Lifetime::level);

  for (const auto [type, lifetime] : registry.components) {
    const bool on_entities = lifetime == Lifetime::entity;
    add(*type, on_entities ? capacity : 1, on_entities ? Scope::entity : Scope::match, lifetime);
  }
  for (const EventEntry& event : events.types()) {
    if (!event.handlers.empty() && !EventLog::is_engine_event(*event.type)) {
      add(*event.type, capacity, Scope::timer, Lifetime::level,
          "timer:" + std::string(event.type->name));
    }
  }
  std::vector<RandomStream> declared = registry.streams;
  declared.insert(declared.begin(), default_stream);
  for (const RandomStream stream : declared) {
    add(row_type<Stream>, 1, Scope::match, Lifetime::match, "random:" + std::string(stream.name));
  }

  std::ranges::sort(columns, {}, &Column::name);
  if (const auto twin = std::ranges::adjacent_find(columns, {}, &Column::name);
      twin != columns.end()) {
    fail("two pieces of state are named " + in_quotes(twin->name) +
         ", perhaps one of them the engine's: rename one with REPRISE_NAMED");
  }
  if (columns.size() > max_tables) {
    fail("a game has at most " + std::to_string(max_tables) + " kinds of state");
  }
}

void Engine::link_columns() {
  for (Column& column : columns) {
    const RowType& type = column.type();
    if (column.scope == Scope::match) {
      column.add(0);
    }
    if (&type == &row_type<Stream>) {
      const Name id(std::string_view(column.name).substr(column.name.find(':') + 1));
      streams.emplace_back(id, Rows<Stream>(column)).second.edit_row(0) = {
          Random(setup.seed, id.hash)};
    } else if (column.scope == Scope::timer && &type != &row_type<Timer>) {
      timer_payloads.push_back(&column);
    } else {
      std::size_t at = type.id.hash;
      while (slots_[at % slots_.size()].type != nullptr) {
        ++at;
      }
      slots_[at % slots_.size()] = {&type, &column};
    }
    if (column.scope == Scope::entity && (type.begin_play != nullptr || type.end_play != nullptr)) {
      hooked.push_back(&column);
    }
  }
  const auto link = [this]<class... T>(Rows<T>&... rows) { ((rows = Rows<T>(table<T>())), ...); };
  link(clock, match, taken_seats, held_controls, held_actions, entities, transforms, colliders,
       characters, tunings, intents, histories, possessions, controllers, steers, autopilots,
       player_states, timers, contacts);
}

void Engine::plan_levels() {
  for (const Level& level : setup.levels) {
    LevelEntry planned = plan_level(level, *this);
    if (find_level(Name(planned.name)) != nullptr) {
      reject(level.source + ": there is already a level named " + in_quotes(level.name));
    }
    levels.push_back(std::move(planned));
  }
  rotation = levels.empty() ? std::max<std::size_t>(registry.levels.size(), 1) : levels.size();
  for (const LevelEntry& level : registry.levels) {
    // A file of the same name, such as an edited copy, stands in for the game's own.
    if (find_level(Name(level.name)) == nullptr) {
      levels.push_back(level.data ? plan_level(*level.data, *this) : level);
    }
  }
  if (levels.empty()) {
    levels.push_back({"empty", [](World& /*world*/) {}});
  }
}

void Engine::describe() {
  std::string layout;
  for (const Column& column : columns) {
    Field row = column.type().describe();
    if (row.name != column.name && !row.former_name.empty()) {
      row.former_name = "timer:" + row.former_name;
    }
    row.name = column.name;
    description.tables.push_back({std::move(row), column.scope, column.hashed});
    layout += column.name + " " + std::to_string(column.type().size) + " " +
              std::to_string(column.capacity()) + " ";
  }
  for (const EventEntry& event : events.types()) {
    description.events.push_back(event.type->describe());
  }
  description.names = declared_names(*this);
  validate(description);
  layout_fingerprint = hash_bytes(std::as_bytes(std::span(layout)));
}

}  // namespace detail

detail::Table& World::search_table(const detail::RowType& type) const {
  for (std::size_t at = type.id.hash; slots_[at % slots_.size()].type != nullptr; ++at) {
    if (const Slot& slot = slots_[at % slots_.size()]; slot.type == &type) {
      return *slot.table;
    }
  }
  fail("the state " + in_quotes(type.name) +
       " is not declared: list it with Game::components, Game::mode_state or "
       "Game::instance_state");
}

std::int64_t World::raw_setting(const SettingInfo& setting) const {
  const detail::Engine& inside = engine();
  for (std::size_t i = 0; i < inside.setting_values.size(); ++i) {
    if (inside.registry.settings[i].id == setting.id) {
      return inside.setting_values[i];
    }
  }
  fail("the setting " + in_quotes(setting.name) + " is not declared: list it with Game::settings");
}

std::uint32_t World::rules_version() const { return engine().setup.rules_version; }

Random& World::random() { return random(detail::default_stream); }

Random& World::random(RandomStream stream) {
  for (const auto& [id, rows] : engine().streams) {
    if (id == stream.id) {
      return rows.edit_row(0).random;
    }
  }
  fail("the random stream " + in_quotes(stream.name) +
       " is not declared: list it with Game::random_stream");
}

}  // namespace reprise
