// Puts the parts together, and keeps their caches in step with the tables.

#include "world/engine.hpp"

#include <utility>

#include "game/layout_cache.hpp"
#include "rules/versions.hpp"

namespace reprise::detail {

Engine::Engine(const Game& game, MatchSetup setup) : Engine(game, std::move(setup), Room::full) {
  open(0);
  rules_->close_tick();
  game_caches_.close_tick();
}

inspection::MatchSize Engine::size_of(const Game& game, const MatchSetup& setup) {
  // `actor_limit` reads the settings through a World, so it gets one with no room and no level.
  const Engine empty(game, setup, Room::none);
  return {empty.config_.seat_count(), empty.config_.entity_capacity(empty)};
}

Engine::Engine(const Game& game, MatchSetup setup, Room room)
    : World(game.tick_rate),
      config_(game, std::move(setup)),
      layout_(config_.layouts().layout_for(config_, engine_rules_of(engine_rules()).added_tables)),
      store_(*layout_, room == Room::full ? config_.entity_capacity(*this) : 0,
             config_.seat_count()),
      clock_(store_.rows<Clock>()),
      events_(config_, *layout_, store_.entity_capacity()),
      streams_(store_, config_.setup().seed),
      timers_(*this, store_, events_),
      seats_(store_, config_),
      entities_(store_, config_, any_destroyed_),
      game_caches_(*this, store_, config_, entities_),
      meshes_(store_, config_),
      space_(store_, entities_, meshes_),
      history_(store_, entities_, tick_rate()),
      queries_(space_, history_),
      movement_(store_, entities_, space_, events_, tick_rate()),
      contacts_(store_, space_, events_),
      platforms_(*this, store_, entities_),
      possessions_(*this, store_, entities_, events_),
      actors_(*this, store_, config_, entities_, space_, possessions_, events_),
      rules_(engine_rules_of(engine_rules())
                 .make({*this, store_, config_, entities_, possessions_, space_, history_,
                        movement_, contacts_})),
      dynamics_(make_dynamics()),
      controllers_(*this, store_, config_, entities_, seats_, *rules_),
      players_(*this, store_, config_, *layout_, entities_, seats_, possessions_, actors_,
               controllers_, *rules_),
      levels_(*this, store_, config_, *layout_, entities_, space_, meshes_, actors_, events_),
      identity_(identity()) {
  link_tables();
}

std::unique_ptr<Dynamics> Engine::make_dynamics() {
  const PhysicsEntry* physics = config_.registry().physics.get();
  if (physics == nullptr || physics->make == nullptr ||
      store_.find(row_type<BodyState>) == nullptr) {
    return nullptr;
  }
  return physics->make({*this, store_, physics->options, entities_, space_, events_, *rules_});
}

void Engine::link_tables() {
  for (Column& column : store_.columns()) {
    const RowType& type = column.type();
    // Streams share one type, and a timer's event may be a component too.
    if (&type != &row_type<Stream> && !Timers::holds_payloads(column)) {
      std::size_t at = type.id.hash;
      while (slots_[at % slots_.size()].type != nullptr) {
        ++at;
      }
      slots_[at % slots_.size()] = {&type, &column};
    }
  }
}

void Engine::rebuild_caches() {
  caches_stale_ = false;
  timers_.rebuild_caches();
  if (std::exchange(caches_mendable_, false)) {
    mend_caches();
  } else {
    seats_.rebuild_caches();
    rebuild_level_caches();
  }
  store_.forget_replaced();
  caches_mendable_ = true;
}

void Engine::mend_caches() {
  seats_.mend_caches();
  entities_.mend_caches();
  space_.rebuild_caches();
  actors_.mend_caches();
  rules_->rebuild_caches();
  if (entities_.replaced_rows().any()) {
    controllers_.rebuild_caches();
  }
}

void Engine::rebuild_level_caches() {
  entities_.rebuild_caches();
  space_.rebuild_caches();
  actors_.rebuild_caches();
  rules_->rebuild_caches();
  controllers_.rebuild_caches();
}

void Engine::forget_level() {
  entities_.forget_destroyed();
  levels_.forget_request();
  game_caches_.drop_all();
}

}  // namespace reprise::detail
