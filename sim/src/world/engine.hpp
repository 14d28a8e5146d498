#pragma once

#include <array>
#include <memory>

#include "parts/contacts.hpp"
#include "parts/dynamics.hpp"
#include "parts/game_caches.hpp"
#include "parts/levels.hpp"
#include "parts/movement.hpp"
#include "parts/platforms.hpp"
#include "parts/players.hpp"
#include "parts/queries.hpp"
#include "parts/random_streams.hpp"
#include "parts/timers.hpp"
#include "platform/profile.hpp"
#include "reprise/world.hpp"
#include "world/inspection.hpp"

namespace reprise::detail {

/// The inside of a World: its parts, and the order in which they work. Start reading at tick.cpp.
///
/// A part's state is its rows in the store, so it is hashed and saved with no code of its own. One
/// that keeps a cache has `rebuild_caches`, and `mend_caches` too if that would make a restore
/// slow. One that takes something for granted has `check_state` or `check_caches`. A new part joins
/// those lists in engine.cpp and validation.cpp.
class Engine final : public World {
 public:
  /// The writable form has the caches rebuilt, if they are stale. The const form changes nothing.
  static Engine& of(World& world) { return world.engine(); }
  static const Engine& of(const World& world) { return world.engine(); }

  /// Opens the first level.
  Engine(const Game& game, MatchSetup setup);
  static inspection::MatchSize size_of(const Game& game, const MatchSetup& setup);

  // tick.cpp
  void step(const TickRecord& record);
  void move_characters() { rules_->move_characters(); }

  // snapshots.cpp
  /// Gives the size of the state in bytes.
  std::size_t save(std::vector<std::uint64_t>& words) const;
  void restore(std::span<const std::uint64_t> words);
  void load(const StateImage& image);
  void drop_caches();

  // validation.cpp
  /// Between ticks. Fails if the state breaks an invariant, or a cache disagrees with it.
  void validate() const;
  /// The same for the game's own invariants.
  void require_invariants() const;

  // sketching.cpp
  /// As `inspection::sketch_into`.
  void sketch_into(Sketch* sketch) const { sketch_ = sketch; }
  void sketch_route(std::span<const Vec3> points) const;

  const MatchConfig& config() const { return config_; }
  const Description& description() const { return layout_->description; }
  const Store& store() const { return store_; }
  const EventLog& events() const { return events_; }
  const Seats& seat_input() const { return seats_; }
  const Possessions& possessions() const { return possessions_; }
  const Meshes& meshes() const { return meshes_; }
  const Platforms& platforms() const { return platforms_; }
  const Movement& movement() const { return movement_; }
  /// How much of `route_work_per_tick` is spent. It never outlasts a tick, so it is not state.
  std::uint32_t& route_work() { return route_work_; }
  /// Null if the match can have no bodies.
  Dynamics* dynamics() { return dynamics_.get(); }
  bool has_dynamics() const { return dynamics_ != nullptr; }
  GameCaches& game_caches() { return game_caches_; }
  Phase current_phase() const { return levels_.state().phase; }
  Tick now() const { return clock_[0].tick; }
  bool caches_stale() const { return caches_stale_; }

 private:
  friend World;
  /// What a snapshot must agree on: the rules, game, seed, settings, levels and capacity.
  using Identity = std::array<std::uint64_t, 6>;

  enum class Room : std::uint8_t { full, none };

  // engine.cpp
  Engine(const Game& game, MatchSetup setup, Room room);
  std::unique_ptr<Dynamics> make_dynamics();
  void link_tables();
  [[gnu::noinline]] void rebuild_caches();
  void rebuild_level_caches();
  /// After restores alone: only for the rows that they replaced.
  void mend_caches();
  /// Drops what a const reader would otherwise see of tables that were replaced. It is quick.
  void forget_level();

  // tick.cpp
  void deliver_events() { events_.deliver(*this); }
  void run_systems(const Profile::Lap& lap);
  void flush();
  void open(std::size_t level);
  void close_level();

  // snapshots.cpp
  Identity identity() const;

  // sketching.cpp
  void sketch_contacts();

  // validation.cpp
  void check_state(const Require& require) const;
  void check_links(const Require& require) const;
  void check_caches(const Require& require) const;
  void validate_changes();

  bool caches_stale_ = false;
  /// Whether they agreed with the tables before those were restored. Not so after a throw.
  bool caches_mendable_ = true;
  const MatchConfig config_;
  const std::shared_ptr<const Layout> layout_;

  // Each part is given those that it uses, and so uses only parts above it here.
  Store store_;
  Rows<Clock> clock_;
  EventLog events_;
  RandomStreams streams_;
  Timers timers_;
  Seats seats_;
  Entities entities_;
  GameCaches game_caches_;
  Meshes meshes_;
  Space space_;
  History history_;
  Queries queries_;
  Movement movement_;
  Contacts contacts_;
  Platforms platforms_;
  Possessions possessions_;
  Actors actors_;
  const std::unique_ptr<Rules> rules_;
  const std::unique_ptr<Dynamics> dynamics_;
  Controllers controllers_;
  Players players_;
  Levels levels_;

  const Identity identity_;
  std::uint64_t validated_revision_ = 0;
  std::uint32_t route_work_ = 0;
  mutable Sketch* sketch_ = nullptr;
};

}  // namespace reprise::detail

namespace reprise {

inline detail::Engine& World::engine() {
  auto& inside = static_cast<detail::Engine&>(*this);
  if (inside.caches_stale_) [[unlikely]] {
    inside.rebuild_caches();
  }
  return inside;
}

inline const detail::Engine& World::engine() const {
  return static_cast<const detail::Engine&>(*this);
}

}  // namespace reprise
