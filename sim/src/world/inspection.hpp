#pragma once

// What replays, replication and reports need of a match, beyond its public face.

#include "game/match_config.hpp"
#include "game/sent_event.hpp"
#include "game/sketch.hpp"
#include "input/seat_actions.hpp"
#include "reprise/math/vector.hpp"
#include "reprise/simulation.hpp"
#include "state/annotations.hpp"
#include "state/packed_rows.hpp"

namespace reprise::inspection {

struct MatchSize {
  int seats = 0;
  std::size_t entities = 0;  ///< that it has room for
};
/// Without building the match. Rejects a wrong setting or rules version.
MatchSize size_of(const Game& game, const MatchSetup& setup);

/// By index into `Description::tables`. Valid until the state changes.
TableView table(const Simulation& simulation, std::size_t index);
/// Differs from its last value if the table may have changed since.
std::uint64_t table_revision(const Simulation& simulation, std::size_t index);

/// Of the table's keys and of its rows, as the state hash takes them.
std::array<std::uint64_t, 2> table_hashes(const Simulation& simulation, std::size_t index);

/// The game's classes that have a former name.
std::vector<detail::Renaming> renamed_classes(const Game& game);

/// What a match's game has declared, without what the engine gives every game.
struct OwnNames {
  std::vector<std::string> components;
  std::vector<std::string> events;
  std::vector<std::string> classes;
  std::vector<std::string> levels;  ///< those of the setup, if it has any
};
OwnNames own_names(const Simulation& simulation);

/// The seat that controls this pawn, or that this controller sits at, if any.
std::optional<SeatId> owner(const Simulation& simulation, EntityId entity);
/// Whether the game lets a seat (`no_seat`: a spectator) be sent this entity's row of a table.
bool visible(const Simulation& simulation, SeatId seat, EntityId entity, std::size_t table);
/// False if `visible` is always true, so that seats can share one encoding.
bool filters_visibility(const Game& game);

bool sends_events(const Game& game);
/// The events of the last step that clients are sent, in order.
std::span<const SentEvent> sent_events(const Simulation& simulation);
/// None for an empty seat, and in a game with no teams.
std::optional<int> team_of(const Simulation& simulation, SeatId seat);

/// Those of all the levels that it could open.
std::span<const detail::LevelMap> maps(const Simulation& simulation);

bool has_platforms(const Simulation& simulation);
/// The centre and half size of a box that holds a collider however it turns. None for a dynamic
/// body.
std::optional<std::pair<Vec3, Vec3>> scenery_box(const Simulation& simulation, ActorId actor);
/// None if it has no `Roll` of the engine's.
std::optional<Angle> roll(const Simulation& simulation, ActorId actor);

/// The highest id that an entity has had.
EntityId last_entity(const Simulation& simulation);
/// Whether this controller's class has an `IntentSource` of its own.
bool has_own_source(const Simulation& simulation, ControllerId controller);

/// A seat's actions and edges during the last step.
SeatActions actions(const Simulation& simulation, SeatId seat);

/// Has each step add its lines to `sketch`, until this is called with null.
void sketch_into(const Simulation& simulation, Sketch* sketch);

/// Rebuilds all that is derived from the state. It must make no difference.
void drop_caches(Simulation& simulation);
/// The names of the game's own caches, and a way to drop one by its index among them.
std::vector<std::string_view> game_caches(const Simulation& simulation);
void drop_game_cache(Simulation& simulation, std::size_t index);
/// Fails if the state breaks an invariant, or a cache disagrees with it. Debug builds do this
/// after each tick.
void validate_world(const Simulation& simulation);

}  // namespace reprise::inspection
