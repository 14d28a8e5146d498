#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reprise/gameplay/behaviours.hpp"
#include "reprise/gameplay/events.hpp"
#include "reprise/gameplay/settings.hpp"
#include "reprise/input/bindings.hpp"
#include "reprise/setup.hpp"

namespace reprise {

/// A typed handle to a random stream. Declare it once: `constexpr RandomStream loot{"loot"};`.
/// Draws from one stream never shift another.
struct RandomStream {
  std::string_view name;
  Name id;

  constexpr explicit RandomStream(std::string_view text) : name(text), id(text) {}
};

class Game;

/// The system that moves every `Character`. It runs first unless the game lists it elsewhere.
void move_characters(World& world);

namespace detail {

class LayoutCache;
class MatchConfig;
struct PhysicsEntry;

struct SystemEntry {
  std::string name;
  std::function<void(World&)> run;
};

/// How long a table's rows last.
enum class Lifetime : std::uint8_t { entity, level, match };

struct ComponentEntry {
  const RowType* type = nullptr;
  Lifetime lifetime = Lifetime::entity;
};

/// Which clients are sent one event. Games know it as `Game::To`.
class Recipients {
 public:
  Recipients() = default;
  /// Spectators too.
  static Recipients all() { return {Rule::all, 0}; }
  static Recipients nobody() { return {}; }
  /// `no_seat`, which an AI player has, is nobody.
  static Recipients seat(SeatId id) { return {id == no_seat ? Rule::nobody : Rule::seat, id}; }
  /// The seats that `Game::team_of` puts in this team.
  static Recipients team(int number) { return {Rule::team, number}; }
  /// The seats, and spectators, from which `GameMode::visible` hides neither it nor its place.
  static Recipients seeing(EntityId entity) { return {Rule::seeing, entity.value}; }

 private:
  friend struct RecipientList;
  enum class Rule : std::uint8_t { nobody, all, seat, team, seeing };

  Recipients(Rule rule, std::int64_t subject) : rule_(rule), subject_(subject) {}

  Rule rule_ = Rule::nobody;
  std::int64_t subject_ = 0;
};

struct EventEntry {
  const RowType* type = nullptr;
  std::vector<std::function<void(World&, const void*)>> handlers;
  /// Empty unless clients are sent it.
  std::function<Recipients(const World&, const void*)> recipients{};
  bool droppable = false;
};

struct CommandEntry {
  const RowType* type = nullptr;
  void (*pack_defaults)(std::byte* packed) = nullptr;
  std::function<void(World&, SeatId, const std::byte* packed)> handler;
};

/// One of the three pointers is set.
struct ClassEntry {
  std::string_view name;
  Name id;
  const void* cpp_type = nullptr;
  std::shared_ptr<const Actor> actor;
  std::shared_ptr<const PlayerController> player;
  std::shared_ptr<const AiController> ai;
  bool ticks = true;
  /// What `Game::pawn_step` declared, and the components that it takes.
  std::function<void(World&, ActorId)> step{};
  std::vector<const RowType*> stepped{};
  std::string_view former_name{};

  const ControllerClass& controller() const {
    return player ? static_cast<const ControllerClass&>(*player) : *ai;
  }
};

struct LevelEntry {
  std::string name;
  std::function<void(World&)> build;
  std::shared_ptr<const Level> data{};  ///< if set, it is built from this
};

struct CacheEntry {
  std::string name;
  const void* cpp_type = nullptr;
  std::vector<const RowType*> inputs;
  /// Builds the value within `storage`, which it allocates if that is null, and gives its address.
  std::function<const void*(const World&, std::shared_ptr<void>& storage)> build;
};

/// The old name in a class's `REPRISE_RENAMED`.
std::string_view former_class_name(std::string_view renames);

struct Condition {
  std::string name;
  std::function<bool(const World&)> holds;
};

/// Set by `keep_users`, so that no other game links its code.
struct UsersEntry {
  const RowType* type = nullptr;
  void (*store)(Table& table, SeatId seat, std::string_view text) = nullptr;
};

/// All that a game has declared.
struct Registry {
  std::vector<SettingInfo> settings;
  std::vector<ComponentEntry> components;
  std::vector<EventEntry> events;
  std::vector<CommandEntry> commands;  ///< sorted by name
  std::vector<ClassEntry> classes;
  std::vector<RandomStream> streams;
  std::vector<SystemEntry> systems;
  std::vector<LevelEntry> levels;
  std::vector<CacheEntry> caches;
  std::vector<Condition> always;
  std::vector<Condition> sometimes;
  std::vector<std::pair<std::string_view, std::string>> models;  ///< class and file; the last wins
  UsersEntry users;
  std::shared_ptr<const PhysicsEntry> physics;
  std::shared_ptr<const GameMode> mode;
  Name pawn_class;
  Name player_class;
  Name ai_class;
  bool filters_visibility = false;
  bool lists_movement = false;
  bool checks_invariants = false;  ///< within each step, so that a broken one ends the match

  void add(const SettingInfo& setting);
  void add(ComponentEntry component);
  void add(ClassEntry entry);
  void add(CacheEntry cache);
  void add(CommandEntry command);
  EventEntry& event(const RowType& type);
  static const Registry& of(const Game& game);
  static Registry& edit(Game& game);
};

template <class T>
inline constexpr Tag<T> type_tag{};

}  // namespace detail

/// All that makes one game: its bindings, settings, state, classes, systems, levels and mode.
/// It is built once at start-up, outlives every level, and is shared by every match.
class Game {
 public:
  explicit Game(std::string game_name, std::string game_summary = {});
  // Out of line, so that no game has to compile them.
  Game(const Game&);
  Game(Game&&) noexcept;
  Game& operator=(const Game&);
  Game& operator=(Game&&) noexcept;
  ~Game();

  std::string name;  ///< what `--game` and replays know it by
  std::string summary;
  int tick_rate = 60;  ///< from 1 to 240
  /// Raise this when the same input should play differently, and read `World::rules_version`.
  std::uint32_t rules_version = 1;
  /// The oldest rules that this build can still play. 0 means `rules_version` alone.
  std::uint32_t oldest_rules_version = 0;
  /// Pins the engine's rules for matches whose setup names none. 0 means the newest.
  std::uint32_t engine_rules = 0;
  /// Lets clients that link the game play by rollback, which shows them all of its state.
  bool allow_rollback = false;
  Bindings bindings;
  /// Room for the game's own actors and for its timers. Players, and the actors of level files,
  /// get room on top of it. Only the settings may be read.
  std::function<int(const World&)> actor_limit;
  /// A taken seat's team, if it has one. Events and chat for a team go by it.
  std::function<std::optional<int>(const World&, SeatId)> team_of;
  /// Ranks an entity for a seat (`no_seat`: a spectator), from 1 to 100, when not all changes fit
  /// a snapshot. Twice the priority is sent about twice as often. Unset, the nearest rank highest.
  std::function<int(const World&, SeatId, EntityId)> snapshot_priority;

  /// Offers these to `--set`. Read one with `World::setting`.
  template <class... T>
  Game& settings(const Setting<T>&... setting) {
    (edit().add(setting), ...);
    return *this;
  }

  /// Components for actors and controllers. One may have `begin_play(World&, ActorId)` and
  /// `end_play(World&, ActorId)`, which come before its actor's, in order of component name.
  template <class... T>
  Game& components() {
    (edit().add({&detail::row_type<T>, detail::Lifetime::entity}), ...);
    return *this;
  }
  /// State that starts afresh on each level. Reach it with `World::state`.
  template <class T>
  Game& mode_state() {
    edit().add({&detail::row_type<T>, detail::Lifetime::level});
    return *this;
  }
  /// The game instance's state, which carries over between levels. Reach it with `World::state`.
  template <class T>
  Game& instance_state() {
    edit().add({&detail::row_type<T>, detail::Lifetime::match});
    return *this;
  }
  /// A stream for `World::random`.
  Game& random_stream(RandomStream stream);
  /// A `T` for each match that is worked out from the state, and is neither hashed nor saved. Read
  /// it with `World::cache`. It goes stale when any of the state `Inputs` may have been written.
  /// `build` is `T(const World&)`, or `void(const World&, T&)` to reuse the last value's memory.
  template <class T, class... Inputs, class Build>
  Game& cache(std::string cache_name, Build build) {
    constexpr bool in_place = std::is_invocable_v<const Build&, const World&, T&>;
    static_assert(in_place || std::is_invocable_r_v<T, const Build&, const World&>,
                  "a cache is built by `T(const World&)` or `void(const World&, T&)`");
    const auto erased = [build](const World& world, std::shared_ptr<void>& storage) -> const void* {
      if (!storage) {
        storage = std::make_shared<std::optional<T>>();
      }
      auto& value = *static_cast<std::optional<T>*>(storage.get());
      if constexpr (in_place) {
        build(world, value.has_value() ? *value : value.emplace());
      } else {
        value.emplace(build(world));
      }
      return &*value;
    };
    edit().add(detail::CacheEntry{std::move(cache_name),
                                  &detail::type_tag<T>,
                                  {&detail::row_type<std::remove_const_t<Inputs>>...},
                                  erased});
    return *this;
  }

  /// An actor or controller class, built from `arguments`.
  template <class T, class... Arguments>
  Game& add_class(Arguments&&... arguments) {
    auto object = std::make_shared<const T>(std::forward<Arguments>(arguments)...);
    detail::ClassEntry entry{T::name, Name(T::name), &detail::type_tag<T>, {}, {}, {}};
    if constexpr (std::is_base_of_v<Actor, T>) {
      entry.actor = std::move(object);
      entry.ticks = !std::is_same_v<decltype(&T::tick), decltype(&Actor::tick)>;
    } else if constexpr (std::is_base_of_v<PlayerController, T>) {
      entry.player = std::move(object);
      entry.ticks = !std::is_same_v<decltype(&T::tick), decltype(&PlayerController::tick)>;
    } else {
      entry.ai = std::move(object);
    }
    if constexpr (requires { reprise_renamed(detail::Tag<T>{}); }) {
      entry.former_name = detail::former_class_name(reprise_renamed(detail::Tag<T>{}));
    }
    edit().add(std::move(entry));
    return *this;
  }

  /// Has the page draw a class of actor as a glTF model: a .glb, or a .gltf that embeds all it
  /// uses. `serve` and `view` read the file when a page asks, and it changes no hash.
  template <std::derived_from<Actor> Class>
  Game& model(std::string path) {
    edit().models.emplace_back(Class::name, std::move(path));
    return *this;
  }

  /// Gives a class a step, which clients that link the game can predict. On each tick, just before
  /// such an actor's `tick`, `step(const World&, ActorId, const MoveIntent&, Transform&,
  /// Owned&...)` moves it. Every field of `Owned` must be replicated, at least to the owner.
  template <class Pawn, class... Owned, class Step>
  Game& pawn_step(Step step) {
    static_assert(std::is_base_of_v<Actor, Pawn>, "a step is for a class of actor");
    static_assert(
        std::is_invocable_v<const Step&, const World&, ActorId, const MoveIntent&, Transform&,
                            Owned&...>,
        "a step is `void(const World&, ActorId, const MoveIntent&, Transform&, Owned&...)`");
    // Generic, since World is not complete here.
    const auto erased = [run = std::move(step)](auto& world, ActorId self) {
      if (const auto* intent = world.template find<const MoveIntent>(self)) {
        Transform place = world.template get<Transform>(self);
        run(std::as_const(world), self, *intent, place, world.template get<Owned>(self)...);
        world.set(self, place);
      }
    };
    if constexpr (std::is_default_constructible_v<Pawn>) {
      add_class<Pawn>();
    }
    set_step(Pawn::name, erased, {&detail::row_type<std::remove_const_t<Owned>>...});
    return *this;
  }

  /// The game's mode, with its `Pawn`, `Player` and `Ai` classes, and the game's own events that
  /// it hears through `on(World&, Event) const`. It hears the engine's events without listing them.
  template <class Mode, class... Events>
  Game& mode(Mode object = {}) {
    const auto shared = std::make_shared<const Mode>(std::move(object));
    edit().mode = shared;
    edit().pawn_class = class_of_mode<typename Mode::Pawn>();
    edit().player_class = class_of_mode<typename Mode::Player>();
    edit().ai_class = class_of_mode<typename Mode::Ai>();
    edit().filters_visibility =
        !std::is_same_v<decltype(&Mode::visible), decltype(&GameMode::visible)>;
    static_assert((hears<Mode, Events> && ...),
                  "the mode needs `void on(World&, Event) const` for each event listed with it");
    connect<Events..., ActorSpawned, ActorDestroyed, PossessionChanged, PhaseChanged, WorldOpened,
            WorldClosed, OverlapBegan, OverlapEnded, Hit>(shared);
    return *this;
  }

  /// Events that only observers hear.
  template <class... Events>
  Game& events() {
    (edit().event(detail::row_type<Events>), ...);
    return *this;
  }
  /// Has `handler(World&, const Event&)` hear an event. Handlers run in declared order.
  template <class Event, class Handler>
  Game& on(Handler handler) {
    edit()
        .event(detail::row_type<Event>)
        .handlers.emplace_back([handler](World& world, const void* event) {
          handler(world, *static_cast<const Event*>(event));
        });
    return *this;
  }

  using To = detail::Recipients;
  enum class Delivery : std::uint8_t {
    reliable,   ///< once and in order, across lost links and restarts
    droppable,  ///< for what is cosmetic: in order and never twice, but not sent again
  };
  /// Has clients sent an event. `to(const World&, const Event&)` gives its `Game::To`, and is asked
  /// just before the event's handlers hear it.
  template <class Event, std::invocable<const World&, const Event&> Choose>
  Game& send_event(Choose to, Delivery delivery = Delivery::reliable) {
    detail::EventEntry& entry = edit().event(detail::row_type<Event>);
    entry.recipients = [choose = std::move(to)](const World& world, const void* event) -> To {
      return choose(world, *static_cast<const Event*>(event));
    };
    entry.droppable = delivery == Delivery::droppable;
    return *this;
  }
  /// The same, to every client.
  template <class Event>
  Game& send_event(Delivery delivery = Delivery::reliable) {
    return send_event<Event>([](const World&, const Event&) { return To::all(); }, delivery);
  }

  /// Lets players send a command, for `handler(World&, SeatId, const Command&)` to carry out.
  /// Its shape has been checked, but not its sense: an id in it may be anybody's, or nothing's.
  template <class Command, std::invocable<World&, SeatId, const Command&> Handler>
  Game& on_command(Handler handler) {
    const auto unpack_and_handle = [handle = std::move(handler)](World& world, SeatId seat,
                                                                 const std::byte* packed) {
      Command command{};
      detail::Codec<Command>::unpack(command, packed);
      handle(world, seat, std::as_const(command));
    };
    const auto pack_defaults = [](std::byte* packed) { detail::Codec<Command>::pack({}, packed); };
    edit().add(detail::CommandEntry{&detail::row_type<Command>, pack_defaults, unpack_and_handle});
    return *this;
  }

  /// A function over whole columns. Systems run after the actors' ticks, in declared order.
  Game& system(std::function<void(World&)> system);
  /// With a name for `--profile`, where the others go by their numbers.
  Game& system(std::string system_name, std::function<void(World&)> system);
  /// A level in code: `build` spawns its actors, which begin play once it returns.
  /// A match starts on the first level declared.
  Game& level(std::string level_name, std::function<void(World&)> build);
  /// A level as data, such as `parse_level` gives. Like one in code, it is not copied into replays.
  Game& level(Level level);

  /// An invariant: it must hold after every tick. `verify`, `check`, `explore` and `TestMatch` ask,
  /// and a server only under `--check-invariants`.
  Game& always(std::string condition_name, std::function<bool(const World&)> holds);
  /// A state that some play should reach. The same tools say if none did.
  Game& sometimes(std::string condition_name, std::function<bool(const World&)> holds);

  /// Those declared so far, `seats` first.
  const std::vector<SettingInfo>& settings() const { return registry_.settings; }

 private:
  friend detail::MatchConfig;
  friend detail::Registry;

  /// The one way to change the registry, since it forgets what was worked out from it.
  detail::Registry& edit();
  void set_step(std::string_view pawn_class, std::function<void(World&, ActorId)> step,
                std::vector<const detail::RowType*> owned);

  template <class Mode, class Event>
  static constexpr bool hears =
      requires(const Mode mode, World& world, const Event event) { mode.on(world, event); };

  template <class... Events, class Mode>
  void connect(const std::shared_ptr<const Mode>& mode) {
    (connect_one<Events>(mode), ...);
  }
  template <class Event, class Mode>
  void connect_one(const std::shared_ptr<const Mode>& mode) {
    if constexpr (hears<Mode, Event>) {
      on<Event>([mode](World& world, const Event& event) { mode->on(world, event); });
    }
  }
  template <class T>
  Name class_of_mode() {
    if constexpr (std::is_void_v<T>) {
      return {};
    } else {
      if constexpr (std::is_default_constructible_v<T>) {
        add_class<T>();
      }
      return Name(T::name);
    }
  }

  detail::Registry registry_;
  std::shared_ptr<detail::LayoutCache> layouts_;  ///< shared with copies, until one is edited
};

}  // namespace reprise
