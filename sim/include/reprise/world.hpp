#pragma once

#include <boost/container/small_vector.hpp>
#include <chrono>
#include <optional>
#include <string_view>

#include "reprise/game.hpp"

namespace reprise {

/// A query's answer. It allocates only past 32 items.
template <class T>
using Found = boost::container::small_vector<T, 32>;

/// What a collision query may find.
struct Filter {
  Channels channels = channel::solid;
  List<ActorId, 8> ignore;
  /// Sees actors that have a `PositionHistory` as they stood so many ticks ago, at most 250 ms.
  /// `World::lag` gives the figure for a player.
  Fixed rewind;
};

/// A span of time as a count of ticks.
struct Ticks {
  std::int64_t count = 0;
};

/// `Ticks{30}`, `3s`, `250ms`, or a Fixed number of seconds. Time rounds up to whole ticks.
class Delay {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Delay(Ticks ticks) : count_(ticks.count) {}
  template <std::integral Count, class Period>
  constexpr Delay(std::chrono::duration<Count, Period> time)
      : count_(time.count() * Period::num), per_second_(Period::den) {}
  /// Fixed cannot hold 0.1 exactly, so this rounds to the nearest millisecond first.
  constexpr Delay(Fixed seconds) : count_((seconds * 1000).round()), per_second_(1000) {}
  // NOLINTEND(google-explicit-constructor)

  constexpr std::int64_t ticks(int tick_rate) const {
    return per_second_ == 0 ? count_ : ((count_ * tick_rate) + per_second_ - 1) / per_second_;
  }

 private:
  std::int64_t count_;
  std::int64_t per_second_ = 0;
};

namespace detail {

class Engine;

/// The engine keeps caches of these, or links to them, so they are not written in place.
template <class T>
inline constexpr bool read_only =
    std::is_const_v<T> || std::is_same_v<T, Transform> || std::is_same_v<T, Collider> ||
    std::is_same_v<T, Entity> || std::is_same_v<T, Possession> || std::is_same_v<T, MatchState> ||
    shapes_actor<T>;

template <class T>
using Access = std::conditional_t<read_only<T>, const T, T>;

}  // namespace detail

/// All the state of a match, as game code sees it.
///
/// Ask for `const T` where you only read: a table that nobody could have written is not hashed
/// again. References stay valid until the flush at the end of the tick, even across a spawn.
class World {
 public:
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  virtual ~World() = default;

  // The match

  /// The tick being played. Between steps, the next one.
  Tick tick() const;
  int tick_rate() const { return tick_rate_; }
  /// Rounds up.
  Tick ticks_in(Delay delay) const;
  /// Those of this match, which on replay may be older than the game's newest.
  std::uint32_t rules_version() const;
  /// The same for the engine's rules.
  std::uint32_t engine_rules() const;
  template <class T>
  T setting(const Setting<T>& setting) const {
    return Setting<T>::from_raw(raw_setting(setting));
  }
  /// The game's default stream, or one that it declared.
  Random& random();
  Random& random(RandomStream stream);

  Phase phase() const { return state<MatchState>().phase; }
  /// Emits `PhaseChanged` if it is a change.
  void set_phase(Phase phase);
  /// Ends the match. For several winners, set their `PlayerState::won` first.
  void finish(ControllerId winner = {});
  /// Gives clients a clock to count down, until the phase changes.
  void show_countdown(Delay delay);

  /// The name of the one that is open.
  std::string_view level() const;
  /// Opens a level at the end of this tick. The last request wins.
  void open_level(std::string_view name);
  /// The level after this one, or the first again.
  void open_next_level();

  // Components

  /// Adds a component, or overwrites the one that is there. The fields of a `Controller` or a
  /// `PlayerState` that the engine writes stay as they are.
  template <class T>
  detail::Access<T>& set(EntityId entity, const T& value = {}) {
    static_assert(!detail::read_only<T> || std::is_same_v<T, Transform> ||
                      std::is_same_v<T, Collider> || detail::shapes_actor<T>,
                  "only the engine writes this component");
    if constexpr (std::is_same_v<T, Controller> || std::is_same_v<T, PlayerState>) {
      return set_game_fields(entity, value);
    } else if constexpr (std::is_same_v<T, Transform> || std::is_same_v<T, Collider>) {
      return place(ActorId{entity}, value);
    } else {
      detail::Table& rows = table<T>();
      const std::uint32_t row = find_or_add(rows, entity);
      T& stored = rows.write_row<T>(row) = value;
      if constexpr (detail::shapes_actor<T>) {
        shaped(ActorId{entity}, rows.type());
      }
      return stored;
    }
  }
  /// Null if the entity lacks the component, or is gone.
  template <class T>
  detail::Access<T>* find(EntityId entity) {
    return find_row<T>(entity);
  }
  template <class T>
  const T* find(EntityId entity) const {
    return find_row<const T>(entity);
  }
  /// An error if the entity lacks the component.
  template <class T>
  detail::Access<T>& get(EntityId entity) {
    return get_row<T>(entity);
  }
  template <class T>
  const T& get(EntityId entity) const {
    return get_row<const T>(entity);
  }
  template <class T>
  bool has(EntityId entity) const {
    return find<T>(entity) != nullptr;
  }
  /// The mode's or the game instance's state.
  template <class T>
  detail::Access<T>& state() {
    return get<T>({});
  }
  template <class T>
  const T& state() const {
    return get<T>({});
  }

  /// Calls `visit(ActorId, First&, Rest&...)` for each living actor that has all these components,
  /// in the order in which they got `First`. With `ControllerId`, visits controllers instead.
  template <class First, class... Rest, class Visit>
  void each(Visit visit) {
    each_row<First, Rest...>(visit);
  }
  template <class First, class... Rest, class Visit>
  void each(Visit visit) const {
    each_row<const First, const Rest...>(visit);
  }

  // Caches

  /// What `Game::cache` declared, built now if it is stale. Keep the reference only while nothing
  /// that it is built from is written, and never past the tick.
  template <class T>
  const T& cache() const {
    return *static_cast<const T*>(read_cache(&detail::type_tag<T>));
  }
  /// Makes a cache stale, and with it those that were built from it.
  template <class T>
  void invalidate() {
    invalidate_cache(&detail::type_tag<T>);
  }

  // Actors

  /// The actor begins play and can be found at once. It first ticks on the next tick.
  /// `components` are written over what its class adds, before it begins play.
  template <class Class = Actor, class... Components>
  ActorId spawn(const Transform& transform = {}, const Components&... components) {
    const ActorId actor = construct_actor(Name(Class::name), Class::name, transform);
    (set(actor, components), ...);
    begin_actor(actor);
    return actor;
  }
  /// Spawns a box of scenery. `size` is from face to face.
  ActorId spawn_box(Vec3 centre, Vec3 size);
  /// The actor leaves ticks and queries at once, and ends play at the flush. Does nothing twice.
  void destroy(ActorId actor);
  /// False from `destroy` or `remove` on, though its components last until the flush.
  bool alive(EntityId entity) const;
  /// Whether the entity is of this very class, and not of one derived from it.
  template <class Class>
  bool is(EntityId entity) const {
    const auto* found = find<Entity>(entity);
    return found != nullptr && found->type == Name(Class::name);
  }
  /// In spawn order.
  template <class Class>
  Found<ActorId> actors() const {
    return actors_of(Name(Class::name));
  }
  /// In spawn order.
  Found<ActorId> by_tag(std::string_view tag) const;

  Vec3 position(ActorId actor) const { return get<Transform>(actor).position; }
  /// Puts an actor there, through anything in the way. Under engine rules 2 scenery carries and
  /// pushes characters as it goes, and what `reports_hits` reports all that it crosses.
  void move(ActorId actor, Vec3 position);
  /// The same, but it has not been anywhere between.
  void teleport(ActorId actor, Vec3 position);
  /// Gives an actor all that `move_characters` needs. Its position is that of its feet.
  void make_character(ActorId actor, const CharacterTuning& tuning = {});

  // Players and possession

  /// Builds a player state, a controller and a pawn of the mode's classes, and possesses.
  /// Several players may share a seat.
  ControllerId add_player(SeatId seat);
  /// The same with the mode's AI, and no seat.
  ControllerId add_bot(std::string_view name = {});
  /// A controller alone, with no player state or pawn. A player controller needs a seat.
  template <class Class>
  ControllerId add_controller(SeatId seat = no_seat) {
    return begin_controller(Name(Class::name), Class::name, seat);
  }
  /// The controller and its pawn end play at the flush, with no `pawn_died`.
  void remove(ControllerId controller);
  /// In order of addition.
  Found<ControllerId> players() const;
  /// The seat's first player. None for an empty seat, and for `no_seat`.
  ControllerId player_at(SeatId seat) const;
  /// The one player with the highest score, forfeits aside. None on a draw.
  ControllerId leader() const;
  /// The taken seats, lowest first.
  Found<SeatId> seats() const;
  /// Whether this is a living actor whose `Entity` and `Transform` the mode's `visible` shows to a
  /// taken seat (`no_seat`: a spectator). Any id and any seat are safe to ask about.
  bool sees(SeatId seat, ActorId actor) const;

  /// Breaks any link that either had.
  void possess(ControllerId controller, ActorId pawn);
  void unpossess(ControllerId controller);
  /// Spawns a pawn at the mode's spawn point and possesses it. A living pawn is destroyed with no
  /// `pawn_died`. Gives none for a player who has left or forfeited.
  ActorId restart(ControllerId controller);
  /// These give none if there is no link.
  ActorId pawn_of(ControllerId controller) const;
  ControllerId controller_of(ActorId pawn) const;
  /// How many pawns were destroyed while possessed.
  std::uint32_t released_count() const;
  /// How many ticks late this player sees others. Zero for an AI.
  Fixed lag(ControllerId controller) const;

  // Events and timers

  /// Handlers hear it, in order, when the current step of the tick ends.
  template <class Event>
  void emit(const Event& event) {
    emit_erased(detail::row_type<Event>, &event);
  }
  /// Emits `event` after `delay`, and no sooner than the next tick. Timers end with their level.
  template <class Event>
  TimerId after(Delay delay, const Event& event) {
    return start_timer(detail::row_type<Event>, &event, delay, false);
  }
  /// The same, again after each `period`.
  template <class Event>
  TimerId every(Delay period, const Event& event) {
    return start_timer(detail::row_type<Event>, &event, period, true);
  }
  /// Does nothing to a timer that has ended.
  void cancel(TimerId timer);

  // Collision queries. Ties go to the earlier spawn.

  /// In spawn order.
  Found<ActorId> overlap(Vec3 centre, const Shape& shape, const Filter& filter = {}) const;
  /// The nearest.
  std::optional<RayHit> raycast(const Ray& ray, const Filter& filter = {}) const;
  /// Nearest first.
  Found<RayHit> raycast_all(const Ray& ray, const Filter& filter = {}) const;
  /// The nearest that a sphere meets on its way along the ray.
  std::optional<RayHit> sweep(const Ray& ray, Fixed radius, const Filter& filter = {}) const;

  /// Has the replay viewer show a line on this tick, in a colour 0xRRGGBB. It is no part of the
  /// state, and anywhere else it does nothing.
  void draw_line(Vec3 from, Vec3 to, std::uint32_t colour = 0xFFFFFF) const;

 private:
  friend detail::Engine;
  explicit World(int tick_rate) : tick_rate_(tick_rate) {}

  template <class T>
  detail::Table& table() const {
    const detail::RowType& type = detail::row_type<std::remove_const_t<T>>;
    const Slot& slot = slots_[type.id.hash % slots_.size()];
    return slot.type == &type ? *slot.table : search_table(type);
  }
  template <class T>
  static detail::Access<T>* column(detail::Table& rows) {
    if constexpr (detail::read_only<T>) {
      return rows.read<T>();
    } else {
      return rows.write<T>();
    }
  }

  template <class T>
  struct Cursor {
    detail::Table* rows = nullptr;
    std::uint32_t row = detail::Table::absent;

    bool seek(EntityId entity) {
      row = rows->find_after(entity.value, row);
      return row != detail::Table::absent;
    }
    detail::Access<T>& value() const { return column<T>(*rows)[row]; }
  };

  // These serve the const and the writable forms alike: `T` says which is wanted.
  template <class T>
  detail::Access<T>* find_row(EntityId entity) const {
    detail::Table& rows = table<T>();
    const std::uint32_t row = rows.find(entity.value);
    return row == detail::Table::absent ? nullptr : column<T>(rows) + row;
  }
  template <class T>
  detail::Access<T>& get_row(EntityId entity) const {
    auto* component = find_row<T>(entity);
    if (component == nullptr) {
      fail_missing(detail::row_type<std::remove_const_t<T>>, entity);
    }
    return *component;
  }
  template <class First, class... Rest, class Visit>
  void each_row(Visit& visit) const {
    constexpr bool actors = std::is_invocable_v<Visit, ActorId, First&, Rest&...>;
    using Id = std::conditional_t<actors, ActorId, ControllerId>;
    detail::Table& rows = table<First>();
    const bool mixed = holds_other_kind(rows, actors);
    [&](auto... others) {
      for (std::uint32_t row = 0, end = rows.size(); row < end; ++row) {
        const Id id{{rows.key(row)}};
        if ((!(mixed || any_destroyed_) || visits(id, mixed, actors)) && (others.seek(id) && ...)) {
          visit(id, column<First>(rows)[row], others.value()...);
        }
      }
    }(Cursor<Rest>{&table<Rest>()}...);
  }

  detail::Engine& engine();
  const detail::Engine& engine() const;
  detail::Table& search_table(const detail::RowType& type) const;
  std::uint32_t find_or_add(detail::Table& rows, EntityId entity);
  [[noreturn]] void fail_missing(const detail::RowType& type, EntityId entity) const;
  bool holds_other_kind(const detail::Table& rows, bool actors) const;
  bool visits(EntityId entity, bool check_kind, bool actors) const;
  const Transform& place(ActorId actor, const Transform& transform, bool teleports = false);
  const Collider& place(ActorId actor, const Collider& collider);
  void shaped(ActorId actor, const detail::RowType& type);
  void placed(ActorId actor);
  Controller& set_game_fields(EntityId entity, const Controller& value);
  PlayerState& set_game_fields(EntityId entity, const PlayerState& value);
  const void* read_cache(const void* cpp_type) const;
  void invalidate_cache(const void* cpp_type);
  std::int64_t raw_setting(const SettingInfo& setting) const;
  ActorId construct_actor(Name type, std::string_view type_name, const Transform& transform);
  void begin_actor(ActorId actor);
  Found<ActorId> actors_of(Name type) const;
  ControllerId begin_controller(Name type, std::string_view type_name, SeatId seat);
  void emit_erased(const detail::RowType& type, const void* event);
  TimerId start_timer(const detail::RowType& type, const void* event, Delay delay, bool repeats);

  struct Slot {
    const detail::RowType* type = nullptr;
    detail::Table* table = nullptr;
  };
  std::array<Slot, 256> slots_{};
  int tick_rate_;
  bool any_destroyed_ = false;
};

}  // namespace reprise
