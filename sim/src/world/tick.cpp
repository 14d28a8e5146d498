// The tick, in the order that the manual gives. Events are delivered as each step ends.

#include "world/engine.hpp"

namespace reprise::detail {

void Engine::step(const TickRecord& record) {
  assert(!caches_stale_);
  const Profile::Lap lap("input");
  caches_mendable_ = false;
  entities_.open_tick();
  events_.open_tick();
  seats_.open_tick();
  route_work_ = 0;
  if (dynamics_) {
    dynamics_->open_tick();
  }

  players_.apply(record.changes);
  deliver_events();
  seats_.apply(record.events);

  lap.next("controllers");
  rules_->tick_controllers(controllers_);
  deliver_events();
  controllers_.hand_intent_to_pawns();

  lap.next("actors");
  platforms_.move();
  actors_.tick();
  deliver_events();
  run_systems(lap);

  lap.next("timers and contacts");
  timers_.fire();
  contacts_.report();
  deliver_events();
  lap.next("mode");
  config_.mode().tick(*this);
  deliver_events();
  lap.next("upkeep");
  flush();

  if (const std::optional<std::size_t> level = levels_.requested()) {
    close_level();
    open(*level);
  }

  rules_->close_tick();
  if (sketch_ != nullptr) [[unlikely]] {
    sketch_contacts();
  }
  history_.record();
  game_caches_.close_tick();
  meshes_.close_tick();
  events_.close_tick();
  ++clock_.edit_row(0).tick;
  caches_mendable_ = true;
#ifndef NDEBUG
  validate_changes();
#endif
  if (config_.registry().checks_invariants) [[unlikely]] {
    lap.next("invariants");
    require_invariants();
  }
}

void Engine::run_systems(const Profile::Lap& lap) {
  if (!config_.registry().lists_movement) {
    lap.next("movement");
    move_characters();
    deliver_events();
  }
  for (const SystemEntry& system : config_.registry().systems) {
    lap.next(config_.game().name, system.name);
    system.run(*this);
    deliver_events();
  }
  if (dynamics_) {
    lap.next("bodies");
    dynamics_->step();
    deliver_events();
  }
}

void Engine::flush() {
  actors_.end_destroyed();
  timers_.remove_ended();
  if (!entities_.destroyed().empty()) {
    // The parts ask which entities were destroyed, so the rows go last.
    if (dynamics_) {
      dynamics_->drop_destroyed();
    }
    space_.drop_destroyed();
    actors_.drop_destroyed();
    controllers_.drop_destroyed();
    entities_.remove_destroyed();
  }
}

void Engine::open(std::size_t level) {
  levels_.build(level);
  if (dynamics_) {
    dynamics_->open_level();
  }
  config_.mode().begin_play(*this);
  players_.populate_level();
  deliver_events();
  flush();
  if (levels_.requested()) {
    // It would have to outlive the tick, and it is not state.
    fail("a level cannot ask for another as it opens: ask from the mode's tick or a timer");
  }
}

void Engine::close_level() {
  actors_.end_all();
  config_.mode().end_play(*this);
  events_.emit(WorldClosed{levels_.state().level});
  deliver_events();

  store_.clear_level();
  rules_->level_closed();
  forget_level();
  space_.drop_caches();
  // Not the seats' caches, which hold this tick's edges.
  rebuild_level_caches();
}

}  // namespace reprise::detail
