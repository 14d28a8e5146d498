// The life of an entity: spawning, ticking, being destroyed, and the flush.

#include <algorithm>

#include "world/engine.hpp"

namespace reprise {
namespace detail {
namespace {

using ComponentHook = void (*RowType::*)(void*, World&, EntityId);

void call_components(Engine& engine, ActorId actor, ComponentHook which) {
  for (Column* column : engine.hooked) {
    const std::uint32_t row = column->find(actor.value);
    if (const auto hook = column->type().*which; hook != nullptr && row != Table::absent) {
      hook(column->write(row), engine, actor);
    }
  }
}

/// Calls the hooks of all that were doomed from row `first` on, newest first.
void end_doomed(Engine& engine, std::uint32_t first) {
  const Rows<Doomed> doomed(engine.doomed);
  std::vector<std::uint32_t>& keys = engine.scratch_keys;
  keys.clear();
  for (std::uint32_t row = first; row < doomed.size(); ++row) {
    keys.push_back(doomed.key(row));
  }
  std::sort(keys.begin(), keys.end(), std::greater<>());
  for (const std::uint32_t key : keys) {
    const ActorId entity{{key}};
    if (!engine.is_controller(entity)) {
      engine.emit(ActorDestroyed{entity, engine.entities.at(key).type});
    }
    engine.end_play(entity, EndReason::destroyed);
    if (const ControllerId mourner = doomed.at(key).mourner; engine.alive(mourner)) {
      engine.registry.mode->pawn_died(engine, mourner, entity);
    }
  }
}

}  // namespace

const ClassEntry& Engine::declared_class(Name type, std::string_view name) const {
  const ClassEntry* found = find_class(type);
  if (found == nullptr) {
    fail("the class " + in_quotes(name) + " is not declared: list it with Game::add_class");
  }
  return *found;
}

EntityId Engine::add_entity(Name type) {
  std::uint32_t& last = clock.edit_row(0).last_entity;
  if (last == UINT32_MAX - 1) {
    fail("this match has used up its 4 billion entity ids");
  }
  entities.add(++last, {type});
  return {last};
}

ActorId Engine::construct(const ClassEntry& type, const Transform& transform) {
  if (!type.actor) {
    fail(in_quotes(type.name) + " is a controller: add it with World::add_controller");
  }
  const ActorId actor{add_entity(type.id)};
  static_cast<Column&>(entities.table()).holds_actors = true;
  set(actor, transform);
  if (type.ticks) {
    tickers.push_back({actor, type.actor.get()});
  }
  type.actor->construct(*this, actor);
  return actor;
}

std::uint32_t Engine::row_for(Column& column, EntityId entity) {
  if (const std::uint32_t row = column.find(entity.value); row != Table::absent) {
    return row;
  }
  if (column.scope != Scope::entity) {
    fail(in_quotes(column.name) + " is not a component of entities: reach it with World::state");
  }
  if (entities.find(entity.value) == nullptr) {
    fail("entity " + std::to_string(entity.value) + " is gone, so it cannot be given " +
         in_quotes(column.name));
  }
  const bool controller = is_controller(entity);
  const bool for_controllers = &column == &controllers.table() || &column == &steers.table();
  if (controller ? &column == &transforms.table() || &column == &colliders.table()
                 : for_controllers) {
    fail(std::string(controller ? "a controller" : "an actor") + " cannot have " +
         in_quotes(column.name));
  }
  (controller ? column.holds_controllers : column.holds_actors) = true;
  return column.add(entity.value);
}

void Engine::begin_play(ActorId actor) {
  if (auto* intent = find<MoveIntent>(actor)) {
    intent->yaw = transforms.at(actor.value).yaw;
    intent->pitch = transforms.at(actor.value).pitch;
  }
  const ClassEntry& type = class_of(actor);
  emit(ActorSpawned{actor, type.id});
  call_components(*this, actor, &RowType::begin_play);
  type.actor->begin_play(*this, actor);
}

void Engine::end_play(EntityId entity, EndReason reason) {
  if (const ClassEntry& type = class_of(entity); type.actor) {
    call_components(*this, ActorId{entity}, &RowType::end_play);
    type.actor->end_play(*this, ActorId{entity}, reason);
  } else {
    type.controller().end_play(*this, ControllerId{entity}, reason);
  }
}

void Engine::doom(EntityId entity, ControllerId mourner) {
  Rows<Doomed>(doomed).add(entity.value, {mourner});
  any_destroyed_ = true;
}

void Engine::tick_actors() {
  // NOLINTNEXTLINE(modernize-loop-convert): a tick may spawn, which adds to the list
  for (std::size_t i = 0, end = tickers.size(); i < end; ++i) {
    if (const auto [actor, type] = tickers[i]; is_active(actor)) {
      type->tick(*this, actor);
    }
  }
}

void Engine::flush() {
  // A hook or a handler may destroy more.
  for (std::uint32_t ended = 0; ended < doomed.size();) {
    end_doomed(*this, std::exchange(ended, doomed.size()));
    deliver_events();
  }
  remove_ended_timers();
  if (!any_destroyed_) {
    return;
  }
  for (Column& column : columns) {
    if (column.scope == Scope::entity) {
      column.remove(doomed.view().keys);
    }
  }
  std::erase(proxies, no_proxy);
  std::erase_if(drivers, [this](const Driver& driver) { return is_doomed(driver.id); });
  std::erase_if(tickers, [this](const Ticker& ticker) { return is_doomed(ticker.id); });
  doomed.clear();
  any_destroyed_ = false;
}

}  // namespace detail

ActorId World::construct_actor(Name type, std::string_view type_name, const Transform& transform) {
  return engine().construct(engine().declared_class(type, type_name), transform);
}

void World::begin_actor(ActorId actor) {
  if (!engine().building_level) {
    engine().begin_play(actor);
  }
}

ActorId World::spawn_box(Vec3 centre, Vec3 size) {
  return spawn<Box>({centre}, Collider{Shape::box(size)});
}

void World::destroy(ActorId actor) {
  if (!alive(actor)) {
    return;
  }
  detail::Engine& inside = engine();
  if (inside.is_controller(actor)) {
    fail("a controller is not an actor: take it out with World::remove");
  }
  const ControllerId controller = controller_of(actor);
  inside.doom(actor, controller);
  inside.unplace(actor);
  if (controller) {
    ++inside.clock.edit_row(0).released;
    unpossess(controller);
  }
}

bool World::alive(EntityId entity) const {
  return has<Entity>(entity) && !engine().is_doomed(entity);
}

Found<ActorId> World::actors_of(Name type) const {
  Found<ActorId> found;
  each<Entity>([&](ActorId actor, const Entity& entity) {
    if (entity.type == type) {
      found.push_back(actor);
    }
  });
  return found;
}

Found<ActorId> World::by_tag(std::string_view tag) const {
  Found<ActorId> found;
  each<Tags>([&](ActorId actor, const Tags& tags) {
    if (std::ranges::any_of(tags.names, [&](const auto& name) { return name.view() == tag; })) {
      found.push_back(actor);
    }
  });
  std::sort(found.begin(), found.end());
  return found;
}

std::uint32_t World::find_or_add(detail::Table& rows, EntityId entity) {
  return engine().row_for(static_cast<detail::Column&>(rows), entity);
}

void World::fail_missing(const detail::RowType& type, EntityId entity) const {
  const std::string number = std::to_string(entity.value);
  if (!has<Entity>(entity)) {
    fail("asked for " + in_quotes(type.name) + " of " +
         (entity ? "entity " + number + ", which is gone" : "no entity"));
  }
  fail(std::string(engine().class_of(entity).name) + " " + number + " has no " +
       in_quotes(type.name));
}

bool World::holds_other_kind(const detail::Table& rows, bool actors) const {
  engine();  // the flags are caches
  const auto& column = static_cast<const detail::Column&>(rows);
  return actors ? column.holds_controllers : column.holds_actors;
}

bool World::visits(EntityId entity, bool check_kind, bool actors) const {
  const detail::Engine& inside = engine();
  return !inside.is_doomed(entity) && (!check_kind || inside.is_controller(entity) != actors);
}

}  // namespace reprise
