#pragma once

#include <vector>

#include "parts/possessions.hpp"
#include "parts/space.hpp"
#include "reprise/world.hpp"

namespace reprise::detail {

/// The life of an actor, with the hooks of each stage: built, begun, ticked, destroyed and ended.
/// Controllers end play here too, since the flush takes both in one order.
class Actors {
 public:
  Actors(World& world, Store& store, const MatchConfig& config, Entities& entities, Space& space,
         Possessions& possessions, EventLog& events);

  ActorId construct(const ClassEntry& type, const Transform& transform);
  /// Does nothing while a level is being built.
  void begin_play(ActorId actor);
  /// Between these two, actors wait to begin play until all are there.
  void start_building() { building_ = true; }
  void finish_building();

  void tick();

  void destroy(ActorId actor);
  /// Ends the play of all that were destroyed, and of all that their hooks destroy.
  void end_destroyed();
  void drop_destroyed();
  /// As a level closes: controllers and then actors, each newest first.
  void end_all();

  void rebuild_caches();
  void mend_caches();
  void check_caches(const Require& require) const;

 private:
  struct Ticker {
    ActorId id;
    const ClassEntry* type = nullptr;
  };
  using ComponentHook = void (*RowType::*)(void*, World&, EntityId);

  void list_ticker(EntityId entity, const ClassEntry& type);
  void call_components(ActorId actor, ComponentHook which);
  void end_play(EntityId entity, EndReason reason);

  World& world_;
  const MatchConfig& config_;
  Entities& entities_;
  Space& space_;
  Possessions& possessions_;
  EventLog& events_;
  const Rows<Controller> controllers_;
  Rows<Transform> transforms_;
  Rows<MoveIntent> intents_;
  Rows<Clock> clock_;
  std::vector<Column*> hooked_;  ///< the components that have `begin_play` or `end_play`
  bool building_ = false;
  std::vector<Ticker> tickers_;        ///< those with a `tick` or a step, in spawn order
  std::vector<std::uint32_t> ending_;  ///< scratch space
};

}  // namespace reprise::detail
