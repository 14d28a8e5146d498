#include "world/partial_match.hpp"

#include <algorithm>

#include "rules/roster.hpp"
#include "state/field_match.hpp"
#include "world/engine.hpp"

namespace reprise {
namespace {

/// Takes a countdown before play to end with the players let loose.
struct CountdownMode : GameMode {
  void begin_play(World& /*world*/) const override {}
  void add_bots(World& /*world*/, int /*count*/) const override {}
  void tick(World& world) const override {
    const MatchState& state = world.state<MatchState>();
    if (state.phase == Phase::waiting && state.deadline != 0 && state.deadline == world.tick()) {
      world.each<Controller>(
          [](ControllerId /*id*/, Controller& controller) { controller.accepts_input = true; });
    }
  }
};

void keep_steps_alone(detail::Registry& registry) {
  registry.mode = std::make_shared<const CountdownMode>();
  registry.pawn_class = {};
  registry.systems.clear();
  registry.lists_movement = false;
  registry.commands.clear();
  registry.physics =
      std::make_shared<const detail::PhysicsEntry>(detail::PhysicsEntry{{.only_in_levels = true}});
  for (detail::EventEntry& event : registry.events) {
    event = {event.type, {}};
  }
  for (detail::ClassEntry& type : registry.classes) {
    type.ticks = false;
  }
}

std::span<const detail::Column> columns_of(const Simulation& simulation) {
  return detail::Engine::of(simulation.world()).store().columns();
}

}  // namespace

PartialMatch::PartialMatch(const Game& game, MatchSetup setup, const Description& sent,
                           std::span<const std::shared_ptr<const Map>> maps)
    : sent_(sent),
      setup_(std::move(setup)),
      game_(std::make_unique<Game>(game)),
      has_stock_steering_(StockSteering(game.bindings, game.tick_rate).lacked_action().empty()) {
  keep_steps_alone(detail::Registry::edit(*game_));
  for (const detail::RowType* type : detail::geometry_types) {
    if (type != &detail::row_type<detail::OpenMap> && detail::describes(sent, *type)) {
      detail::Registry::edit(*game_).add(detail::ComponentEntry{type});
    }
  }
  for (const std::shared_ptr<const Map>& map : maps) {
    const std::string name = "engine:map " + std::to_string(map_levels_.size());
    map_levels_.push_back(
        {name, {}, std::make_shared<const Level>(Level{.name = name, .map = map})});
  }
  start(std::string(detail::empty_level), 0);
  link_tables();
}

void PartialMatch::start(const std::string& level, std::size_t room) {
  simulation_.reset();
  std::vector<detail::LevelEntry>& levels = detail::Registry::edit(*game_).levels;
  levels = map_levels_;
  levels.insert(levels.begin(), {level, [](World& /*world*/) {}});
  game_->actor_limit = [room](const World& /*world*/) { return static_cast<int>(room); };
  level_ = level;
  room_ = room;
  simulation_ = std::make_unique<Simulation>(*game_, setup_);
  blank_ = simulation_->image();
}

void PartialMatch::link_tables() {
  const std::vector<TableDescription>& tables = simulation_->description().tables;
  for (std::size_t own = 0; own < tables.size(); ++own) {
    const TableDescription* twin = detail::find_twin(tables[own].row, tables, sent_.tables);
    if (twin == nullptr || twin->scope != tables[own].scope ||
        std::ranges::count(twin->row.children, Audience::nobody, &Field::audience) ==
            std::ssize(twin->row.children)) {
      continue;
    }
    detail::Table defaults(columns_of(*simulation_)[own].type(), 1);
    defaults.add(0);
    const std::span<const std::byte> row = defaults.view().rows;
    links_.push_back({static_cast<std::size_t>(twin - sent_.tables.data()), own,
                      packed_size(twin->row), RowAdapter(twin->row, tables[own].row),
                      std::vector(row.begin(), row.end())});
  }
}

/// Past the last, if these rules have no such table.
template <class T>
std::size_t PartialMatch::index_of() const {
  const std::span<const detail::Column> columns = columns_of(*simulation_);
  const auto type_of = [](const detail::Column& column) { return &column.type(); };
  return static_cast<std::size_t>(std::ranges::find(columns, &detail::row_type<T>, type_of) -
                                  columns.begin());
}

template <class T>
void PartialMatch::put(std::uint32_t key, const T& row) {
  TableImage& table = image_.tables[index_of<T>()];
  const auto at = static_cast<std::size_t>(std::ranges::find(table.keys, key) - table.keys.begin());
  if (at == table.keys.size()) {
    table.keys.push_back(key);
    table.rows.resize(table.rows.size() + detail::Codec<T>::size);
  }
  detail::Codec<T>::pack(row, &table.rows[at * detail::Codec<T>::size]);
}

std::span<const std::uint32_t> PartialMatch::sent_keys(const StateImage& sent,
                                                       std::size_t own) const {
  const auto link = std::ranges::find(links_, own, &Link::own);
  return link == links_.end() ? std::span<const std::uint32_t>() : sent.tables[link->sent].keys;
}

template <class T>
std::optional<T> PartialMatch::read(const StateImage& sent, std::uint32_t key) const {
  const auto link = std::ranges::find(links_, index_of<T>(), &Link::own);
  if (link == links_.end()) {
    return std::nullopt;
  }
  const auto& [keys, rows] = sent.tables[link->sent];
  const auto found = std::ranges::lower_bound(keys, key);
  if (found == keys.end() || *found != key) {
    return std::nullopt;
  }
  std::array<std::byte, detail::Codec<T>::size> packed{};
  std::ranges::copy(link->default_row, packed.begin());
  link->adapter.copy(&rows[static_cast<std::size_t>(found - keys.begin()) * link->sent_size],
                     packed.data());
  T row{};
  detail::Codec<T>::unpack(row, packed.data());
  return row;
}

/// The class itself if this game has it, and otherwise a plain one of its kind.
Name PartialMatch::class_for(Name sent, bool actor) const {
  const detail::MatchConfig& config = detail::Engine::of(simulation_->world()).config();
  const detail::ClassEntry* type = config.find_class(sent);
  if (type != nullptr && (actor ? type->actor != nullptr : type->player != nullptr)) {
    return sent;
  }
  return Name(actor ? Actor::name : PlayerController::name);
}

bool PartialMatch::can_predict(const StateImage& sent, ControllerId controller,
                               ActorId pawn) const {
  const std::optional<Entity> driver = read<Entity>(sent, controller.value);
  const std::optional<Entity> driven = read<Entity>(sent, pawn.value);
  if (!driver || !driven || !read<Transform>(sent, pawn.value)) {
    return false;
  }
  const detail::MatchConfig& config = detail::Engine::of(simulation_->world()).config();
  const bool steers =
      has_stock_steering_ ||
      config.find_class(class_for(driver->type, false))->player->source() != nullptr;
  return steers && (config.find_class(class_for(driven->type, true))->step ||
                    read<Character>(sent, pawn.value));
}

bool PartialMatch::load(const StateImage& sent, Tick ticks, std::span<const OwnSeat> seats) {
  const Name level = read<MatchState>(sent, 0).value_or(MatchState{}).level;
  const std::size_t entities = sent_keys(sent, index_of<Entity>()).size();
  if (level != Name(level_) || entities > room_) {
    const auto name =
        std::ranges::find(sent_.names, level, [](const std::string& text) { return Name(text); });
    if (name == sent_.names.end()) {
      return false;
    }
    start(*name, 2 * entities);
  }

  image_ = blank_;
  if (!put_entities(sent, seats)) {
    return false;
  }
  const std::array rewritten{index_of<Entity>(), index_of<Controller>(), index_of<Steer>(),
                             index_of<Possession>()};
  for (const Link& link : links_) {
    if (std::ranges::count(rewritten, link.own) == 0) {
      copy_rows(sent, link);
    }
  }
  for (const auto& [seat, held] : seats) {
    put(seat, detail::Seat{});
    put(seat, held.controls);
    put(seat, held.actions);
  }
  put(0, detail::Clock{ticks, image_.tables[index_of<Entity>()].keys.back()});
  simulation_->load(image_);
  return true;
}

/// The actors, and the seats' own controllers. False if none of those has a pawn to predict.
bool PartialMatch::put_entities(const StateImage& sent, std::span<const OwnSeat> seats) {
  bool predicts = false;
  std::vector<std::uint32_t> controllers;
  for (const std::uint32_t key : sent_keys(sent, index_of<Controller>())) {
    Controller controller = read<Controller>(sent, key).value_or(Controller{});
    if (std::ranges::count(seats, controller.seat, &OwnSeat::seat) == 0 ||
        !read<Entity>(sent, key)) {
      continue;
    }
    if (can_predict(sent, {{key}}, controller.pawn)) {
      put(controller.pawn.value, Possession{{{key}}});
      put(controller.pawn.value, MoveIntent{});
      predicts = true;
    } else {
      controller.pawn = {};
    }
    controller.away = false;
    put(key, controller);
    put(key, read<Steer>(sent, key).value_or(Steer{}));
    if (const std::optional<PlayerState> player = read<PlayerState>(sent, key)) {
      put_on_roster({{key}}, controller.seat, player->index);
    }
    controllers.push_back(key);
  }
  if (!predicts) {
    return false;
  }

  const std::span<const std::uint32_t> placed = sent_keys(sent, index_of<Transform>());
  auto& [keys, rows] = image_.tables[index_of<Entity>()];
  for (const std::uint32_t key : sent_keys(sent, index_of<Entity>())) {
    const bool actor = std::ranges::binary_search(placed, key);
    if (actor || std::ranges::count(controllers, key) != 0) {
      keys.push_back(key);
      rows.resize(rows.size() + detail::Codec<Entity>::size);
      const Entity entity{class_for(read<Entity>(sent, key).value_or(Entity{}).type, actor)};
      detail::Codec<Entity>::pack(entity, &rows[rows.size() - detail::Codec<Entity>::size]);
    }
  }
  return true;
}

void PartialMatch::put_on_roster(ControllerId player, SeatId seat, std::uint32_t index) {
  const std::size_t roster = index_of<detail::RosterEntry>();
  if (roster == image_.tables.size() || index >= columns_of(*simulation_)[roster].capacity()) {
    return;
  }
  auto& [keys, rows] = image_.tables[roster];
  while (keys.size() <= index) {
    keys.push_back(static_cast<std::uint32_t>(keys.size()));
  }
  rows.resize(keys.size() * detail::Codec<detail::RosterEntry>::size);
  put(index, detail::RosterEntry{player, player.value, {}, seat});
}

void PartialMatch::copy_rows(const StateImage& sent, const Link& link) {
  const std::vector<std::uint32_t>& entities = image_.tables[index_of<Entity>()].keys;
  const Scope scope = sent_.tables[link.sent].scope;
  const TableImage& from = sent.tables[link.sent];
  TableImage& to = image_.tables[link.own];
  if (scope == Scope::match && !from.keys.empty()) {
    link.adapter.copy(from.rows.data(), to.rows.data());
  }
  auto entity = entities.begin();
  for (std::size_t row = 0; scope == Scope::entity && row < from.keys.size(); ++row) {
    entity = std::find_if(entity, entities.end(),
                          [&](std::uint32_t key) { return key >= from.keys[row]; });
    if (entity != entities.end() && *entity == from.keys[row]) {
      to.keys.push_back(*entity);
      to.rows.insert(to.rows.end(), link.default_row.begin(), link.default_row.end());
      link.adapter.copy(from.rows.data() + (row * link.sent_size),
                        to.rows.data() + to.rows.size() - link.default_row.size());
    }
  }
}

}  // namespace reprise
