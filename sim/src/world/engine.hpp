#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "collision/broad_phase.hpp"
#include "input/seat_actions.hpp"
#include "input/stock_steering.hpp"
#include "reprise/simulation.hpp"
#include "reprise/world.hpp"
#include "world/column.hpp"
#include "world/event_log.hpp"
#include "world/index_pool.hpp"
#include "world/own_state.hpp"

namespace reprise::detail {

/// The inside of a World: its configuration, its state, and caches of that state.
///
/// Each file in this folder does one job on it, and holds both the functions below that are marked
/// with its name and the World functions for that job. Start reading at tick.cpp.
class Engine final : public World {
 public:
  static Engine& of(World& world) { return world.engine(); }
  static const Engine& of(const World& world) { return world.engine(); }

  // setup.cpp
  Engine(const Game& played, MatchSetup given);
  const ClassEntry* find_class(Name type) const;

  // tick.cpp
  void step(const TickRecord& record);
  Tick now() const { return clock[0].tick; }
  void deliver_events() { events.deliver(*this); }

  // seats.cpp
  void apply_change(const SeatChange& change);
  void apply_input(std::span<const SeatEvent> input);
  void update_presence(ControllerId controller);
  /// Whether the mode lets a seat be sent an entity's row of a table.
  bool shows(SeatId seat, EntityId entity, const Column& column) const;

  // controllers.cpp
  void tick_controllers();
  void hand_intent_to_pawns();
  void track_controller(ControllerId controller, const ClassEntry& type);
  Autopilot autopilot_for(ControllerId controller) const;
  ControllerId construct_controller(const ClassEntry& type, SeatId seat);
  void begin_play(ControllerId controller);
  ControllerId add_player_of(Name type, SeatId seat, std::string_view name);

  // actors.cpp
  EntityId add_entity(Name type);
  const ClassEntry& declared_class(Name type, std::string_view name) const;
  ActorId construct(const ClassEntry& type, const Transform& transform);
  const ClassEntry& class_of(EntityId entity) const {
    return *find_class(entities.at(entity.value).type);
  }
  bool is_controller(EntityId entity) const { return controllers.find(entity.value) != nullptr; }
  bool is_doomed(EntityId entity) const {
    return any_destroyed_ && doomed.find(entity.value) != Table::absent;
  }
  /// An entity sits out the tick on which it was spawned.
  bool is_active(EntityId entity) const {
    return entity.value <= last_veteran && !is_doomed(entity);
  }
  /// Adds the row if it is not there.
  std::uint32_t row_for(Column& column, EntityId entity);
  void begin_play(ActorId actor);
  void end_play(EntityId entity, EndReason reason);
  void doom(EntityId entity, ControllerId mourner);
  void tick_actors();
  void flush();

  // timers.cpp
  void fire_timers();
  void remove_ended_timers();

  // levels.cpp
  const LevelEntry* find_level(Name level) const;
  void open(const LevelEntry& level);
  void close_level();
  /// Empties all that is kept about the entities beside the state.
  void forget_world();

  // space.cpp
  void place(ActorId actor);
  void unplace(ActorId actor);
  void record_positions();
  /// Where an actor stood `rewind` ticks before this one ends.
  Vec3 past_position(ActorId actor, const PositionHistory& history, Fixed rewind) const;
  Fixed longest_rewind() const { return Fixed(tick_rate()) / 4; }

  // contacts.cpp
  void report_contacts();

  // persistence.cpp
  void save(std::vector<std::byte>& bytes, std::size_t& size) const;
  void restore(std::span<const std::byte> bytes);
  void load(const StateImage& image);
  void rebuild_caches();

  // tick_memory.cpp
  void list_working_set(WorkingSet& set) const;

  // Configuration

  const Game& game;
  const Registry& registry;
  MatchSetup setup;
  std::vector<std::int64_t> setting_values;  ///< beside `registry.settings`
  int seat_count = 0;
  Description description;
  std::uint64_t layout_fingerprint = 0;
  /// Level files first, then the game's own levels. A match cycles through the first `rotation`.
  std::vector<LevelEntry> levels;
  std::size_t rotation = 0;
  std::optional<StockSteering> stock_steering;

  // State, and typed ways into it

  std::vector<Column> columns;  ///< sorted by name
  Rows<Clock> clock;
  Rows<MatchState> match;
  Rows<Seat> taken_seats;
  Rows<HeldControls> held_controls;
  Rows<HeldActions> held_actions;
  Rows<Entity> entities;
  Rows<Transform> transforms;
  Rows<Collider> colliders;
  Rows<Character> characters;
  Rows<CharacterTuning> tunings;
  Rows<MoveIntent> intents;
  Rows<PositionHistory> histories;
  Rows<Possession> possessions;
  Rows<Controller> controllers;
  Rows<Steer> steers;
  Rows<Autopilot> autopilots;
  Rows<PlayerState> player_states;
  Rows<Timer> timers;
  Rows<Contact> contacts;
  std::vector<Column*> timer_payloads;
  std::vector<Column*> hooked;  ///< the components that have `begin_play` or `end_play`
  std::vector<std::pair<Name, Rows<Stream>>> streams;

  // What lasts for a tick at most

  EventLog events;
  Table doomed{row_type<Doomed>, 0};
  std::uint32_t last_veteran = 0;  ///< the last id given out before this tick
  const LevelEntry* requested_level = nullptr;
  bool building_level = false;
  bool any_timer_ended = false;

  // Caches

  struct Driver {
    ControllerId id;
    const ClassEntry* type = nullptr;
    const IntentSource* source = nullptr;
  };
  struct Ticker {
    ActorId id;
    const Actor* type = nullptr;
  };
  static constexpr std::uint32_t no_proxy = UINT32_MAX;

  bool caches_stale = false;  ///< `World::engine` then rebuilds them
  std::vector<SeatActions> seat_actions;
  SeatActions resting_seat;
  std::vector<Driver> drivers;  ///< every controller, in order of addition
  std::vector<Ticker> tickers;  ///< the actors that have a `tick`, in spawn order
  IndexPool player_indexes;
  BroadPhase broad_phase;
  std::vector<std::uint32_t> proxies;  ///< beside `colliders`
  std::uint64_t compared_tunings = 0;  ///< the revision of which `tunings_alike` holds
  bool tunings_alike = false;

  // Scratch space, kept so that a tick allocates nothing

  std::vector<std::uint32_t> scratch_keys;
  std::vector<Solid> scratch_solids;
  std::vector<Contact> scratch_contacts;

 private:
  void choose_rules();
  void choose_settings();
  void make_columns(std::uint32_t capacity);
  void link_columns();
  void plan_levels();
  void describe();
};

}  // namespace reprise::detail

namespace reprise {

inline detail::Engine& World::engine() {
  auto& inside = static_cast<detail::Engine&>(*this);
  if (inside.caches_stale) [[unlikely]] {
    inside.rebuild_caches();
  }
  return inside;
}

inline const detail::Engine& World::engine() const { return const_cast<World*>(this)->engine(); }

}  // namespace reprise
