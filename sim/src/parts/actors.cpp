#include "parts/actors.hpp"

#include <algorithm>

namespace reprise::detail {
namespace {

bool has_turn(const ClassEntry& type) { return type.actor && (type.ticks || type.step); }

}  // namespace

Actors::Actors(World& world, Store& store, const MatchConfig& config, Entities& entities,
               Space& space, Possessions& possessions, EventLog& events)
    : world_(world),
      config_(config),
      entities_(entities),
      space_(space),
      possessions_(possessions),
      events_(events),
      controllers_(store.rows<Controller>()),
      transforms_(store.rows<Transform>()),
      intents_(store.rows<MoveIntent>()),
      clock_(store.rows<Clock>()) {
  for (Column& column : store.columns()) {
    const RowType& type = column.type();
    if (column.scope == Scope::entity && (type.begin_play != nullptr || type.end_play != nullptr)) {
      hooked_.push_back(&column);
    }
  }
  tickers_.reserve(store.entity_capacity());
  ending_.reserve(store.entity_capacity());
}

ActorId Actors::construct(const ClassEntry& type, const Transform& transform) {
  if (!type.actor) {
    fail(in_quotes(type.name) + " is a controller: add it with World::add_controller");
  }
  const ActorId actor{entities_.add(type)};
  entities_.component(transforms_, actor) = transform;
  list_ticker(actor, type);
  type.actor->construct(world_, actor);
  return actor;
}

void Actors::begin_play(ActorId actor) {
  if (building_) {
    return;
  }
  if (intents_.has(actor.value)) {
    MoveIntent& intent = intents_.edit(actor.value);
    intent.yaw = transforms_.at(actor.value).yaw;
    intent.pitch = transforms_.at(actor.value).pitch;
  }
  const ClassEntry& type = entities_.class_of(actor);
  events_.emit(ActorSpawned{actor, type.id});
  call_components(actor, &RowType::begin_play);
  type.actor->begin_play(world_, actor);
}

void Actors::finish_building() {
  building_ = false;
  // Those that a hook spawns begin play at once.
  for (std::uint32_t row = 0, end = transforms_.size(); row < end; ++row) {
    begin_play(ActorId{{transforms_.key(row)}});
  }
}

void Actors::tick() {
  // NOLINTNEXTLINE(modernize-loop-convert): a tick may spawn, which adds to the list
  for (std::size_t i = 0, end = tickers_.size(); i < end; ++i) {
    if (const auto [actor, type] = tickers_[i]; entities_.is_active(actor)) {
      if (type->step) {
        type->step(world_, actor);
      }
      if (type->ticks) {
        type->actor->tick(world_, actor);
      }
    }
  }
}

void Actors::destroy(ActorId actor) {
  if (!entities_.alive(actor)) {
    return;
  }
  if (entities_.is_controller(actor)) {
    fail("a controller is not an actor: take it out with World::remove");
  }
  const ControllerId controller = possessions_.controller_of(actor);
  entities_.mark_destroyed(actor, controller);
  space_.unplace(actor);
  if (controller) {
    ++clock_.edit_row(0).released;
    possessions_.unpossess(controller);
  }
}

void Actors::end_destroyed() {
  for (std::size_t ended = 0; ended < entities_.destroyed().size();) {
    const std::span<const std::uint32_t> batch = entities_.destroyed().subspan(ended);
    ended += batch.size();
    ending_.assign(batch.begin(), batch.end());
    std::sort(ending_.begin(), ending_.end(), std::greater<>());
    for (const std::uint32_t key : ending_) {
      const ActorId entity{{key}};
      if (!entities_.is_controller(entity)) {
        events_.emit(ActorDestroyed{entity, entities_.class_of(entity).id});
      }
      end_play(entity, EndReason::destroyed);
      if (const ControllerId player = entities_.last_controller_of(entity);
          entities_.alive(player)) {
        config_.mode().pawn_died(world_, player, entity);
      }
    }
    events_.deliver(world_);
  }
}

void Actors::drop_destroyed() {
  std::erase_if(tickers_,
                [this](const Ticker& ticker) { return entities_.is_destroyed(ticker.id); });
}

void Actors::end_all() {
  for (std::uint32_t row = controllers_.size(); row-- > 0;) {
    end_play({controllers_.key(row)}, EndReason::level_closed);
  }
  for (std::uint32_t row = transforms_.size(); row-- > 0;) {
    end_play({transforms_.key(row)}, EndReason::level_closed);
  }
}

void Actors::call_components(ActorId actor, ComponentHook which) {
  for (Column* column : hooked_) {
    const std::uint32_t row = column->find(actor.value);
    if (const auto hook = column->type().*which; hook != nullptr && row != Table::absent) {
      hook(column->write(row), world_, actor);
    }
  }
}

void Actors::end_play(EntityId entity, EndReason reason) {
  if (const ClassEntry& type = entities_.class_of(entity); type.actor) {
    call_components(ActorId{entity}, &RowType::end_play);
    type.actor->end_play(world_, ActorId{entity}, reason);
  } else {
    type.controller().end_play(world_, ControllerId{entity}, reason);
  }
}

void Actors::rebuild_caches() {
  building_ = false;
  tickers_.clear();
  entities_.each([this](EntityId entity, const ClassEntry& type) { list_ticker(entity, type); });
}

void Actors::mend_caches() {
  for (const EntityId kept = entities_.last_kept();
       !tickers_.empty() && tickers_.back().id > kept;) {
    tickers_.pop_back();
  }
  entities_.each([this](EntityId entity, const ClassEntry& type) { list_ticker(entity, type); },
                 entities_.replaced_rows().first());
}

void Actors::list_ticker(EntityId entity, const ClassEntry& type) {
  if (has_turn(type)) {
    tickers_.push_back({ActorId{entity}, &type});
  }
}

void Actors::check_caches(const Require& require) const {
  std::size_t next = 0;
  entities_.each([&](EntityId entity, const ClassEntry& type) {
    if (has_turn(type)) {
      require(next < tickers_.size() && tickers_[next].id == entity && tickers_[next].type == &type,
              "an actor would not tick in its turn");
      ++next;
    }
  });
  require(next == tickers_.size(), "an actor that is gone would tick");
}

}  // namespace reprise::detail
