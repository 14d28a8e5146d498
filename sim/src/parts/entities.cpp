#include "parts/entities.hpp"

#include <utility>

namespace reprise::detail {

Entities::Entities(Store& store, const MatchConfig& config, bool& any_destroyed)
    : store_(store),
      config_(config),
      any_destroyed_(any_destroyed),
      clock_(store.rows<Clock>()),
      entities_(store.rows<Entity>()),
      controllers_(store.rows<Controller>()),
      steers_(store.rows<Steer>()),
      transforms_(store.rows<Transform>()),
      colliders_(store.rows<Collider>()),
      destroyed_(row_type<Destroyed>, store.entity_capacity()) {}

EntityId Entities::add(const ClassEntry& type) {
  std::uint32_t& last = clock_.edit_row(0).last_entity;
  if (last == UINT32_MAX - 1) {
    fail("this match has used up its 4 billion entity ids");
  }
  entities_.add(++last, {type.id});
  auto& column = static_cast<Column&>(entities_.table());
  (type.actor ? column.holds_actors : column.holds_controllers) = true;
  return {last};
}

std::uint32_t Entities::row_for(Column& column, EntityId entity) {
  if (const std::uint32_t row = column.find(entity.value); row != Table::absent) {
    return row;
  }
  if (column.scope != Scope::entity) {
    fail(in_quotes(column.name) + " is not a component of entities: reach it with World::state");
  }
  if (!entities_.has(entity.value)) {
    fail("entity " + std::to_string(entity.value) + " is gone, so it cannot be given " +
         in_quotes(column.name));
  }
  const bool controller = is_controller(entity);
  if (controller ? &column == &transforms_.table() || &column == &colliders_.table()
                 : &column == &controllers_.table() || &column == &steers_.table()) {
    fail(std::string(controller ? "a controller" : "an actor") + " cannot have " +
         in_quotes(column.name));
  }
  (controller ? column.holds_controllers : column.holds_actors) = true;
  return column.add(entity.value);
}

void Entities::mark_destroyed(EntityId entity, ControllerId controller) {
  assert(alive(entity));
  Rows<Destroyed>(destroyed_).add(entity.value, {controller});
  any_destroyed_ = true;
  for (Table* table : touched_on_destroy_) {
    if (const std::uint32_t row = table->find(entity.value); row != Table::absent) {
      table->write(row);
    }
  }
}

ControllerId Entities::last_controller_of(EntityId destroyed) const {
  assert(is_destroyed(destroyed));
  return destroyed_.read<Destroyed>()[destroyed_.find(destroyed.value)].controller;
}

void Entities::remove_destroyed() {
  store_.remove_entities(destroyed());
  forget_destroyed();
}

void Entities::forget_destroyed() {
  if (std::exchange(any_destroyed_, false)) {
    destroyed_.clear();
  }
}

void Entities::rebuild_caches() {
  for (Column& column : store_.columns()) {
    column.holds_actors = false;
    column.holds_controllers = false;
    note_kinds(column, 0);
  }
}

void Entities::mend_caches() {
  // An id that was a controller's may now be an actor's, in a table that has both.
  const bool kinds_changed = replaced(controllers_).keys_from != Table::absent;
  for (Column& column : store_.columns()) {
    note_kinds(column, kinds_changed ? 0 : column.replaced.keys_from);
  }
}

void Entities::note_kinds(Column& column, std::uint32_t first_row) const {
  for (std::uint32_t row = first_row; row < column.size() && column.scope == Scope::entity; ++row) {
    (is_controller({column.key(row)}) ? column.holds_controllers : column.holds_actors) = true;
  }
}

EntityId Entities::last_kept() const {
  const std::uint32_t kept = std::min(replaced_rows().first(), entities_.size());
  return {kept == 0 ? 0 : entities_.key(kept - 1)};
}

void Entities::check_state(const Require& require) const {
  require(steers_.size() == controllers_.size(), "a controller has no aim");
  std::uint32_t controllers = 0;
  std::uint32_t last = 0;
  for (std::uint32_t row = 0; row < entities_.size(); ++row) {
    const std::uint32_t key = entities_.key(row);
    require(key > std::exchange(last, key), "entities are out of order");
    const ClassEntry* type = config_.find_class(entities_[row].type);
    require(type != nullptr, "an entity is of a class that this game lacks");
    if (type->actor) {
      require(transforms_.has(key), "an actor has no place");
    } else {
      const std::uint32_t at = controllers++;
      require(at < controllers_.size() && controllers_.key(at) == key && steers_.key(at) == key &&
                  !transforms_.has(key) && !colliders_.has(key),
              "a controller has the wrong components");
    }
  }
  require(controllers == controllers_.size(), "an actor is a controller");
  require(last <= clock_[0].last_entity && clock_[0].last_entity < UINT32_MAX,
          "an entity's id has not been given out");
}

void Entities::check_caches(const Require& require) const {
  require(any_destroyed_ == (destroyed_.size() != 0), "a destroyed entity would be visited");
  for (const Column& column : std::as_const(store_).columns()) {
    bool known = true;
    for (std::uint32_t row = 0; known && column.scope == Scope::entity && row < column.size();
         ++row) {
      known = is_controller({column.key(row)}) ? column.holds_controllers : column.holds_actors;
    }
    require(known, column.name, " holds a kind of entity that it does not know of");
  }
}

}  // namespace reprise::detail
