#pragma once

#include "game/own_state.hpp"
#include "parts/store.hpp"

namespace reprise::detail {

/// An entity that waits for the flush. No tick ends with one, so this is not part of the state.
struct Destroyed {
  ControllerId controller;  ///< whose pawn it was, if the mode is to hear that it died
};
REPRISE_COMPONENT(Destroyed, controller)

/// Which entities there are, of what class, and which are on their way out. It calls no game code.
class Entities {
 public:
  /// `any_destroyed` is kept true while some wait for the flush, for `World::each` to read inline.
  Entities(Store& store, const MatchConfig& config, bool& any_destroyed);

  EntityId add(const ClassEntry& type);
  /// Adds the row if it is not there. Fails if the entity may not have one.
  std::uint32_t row_for(Column& column, EntityId entity);
  template <class T>
  T& component(Rows<T>& rows, EntityId entity) {
    return rows.edit_row(row_for(static_cast<Column&>(rows.table()), entity));
  }

  bool alive(EntityId entity) const { return entities_.has(entity.value) && !is_destroyed(entity); }
  /// The entity must be there, if only until the flush.
  const ClassEntry& class_of(EntityId entity) const {
    return *config_.find_class(entities_.at(entity.value).type);
  }
  /// Calls `visit(entity, class)` for all from this row on, in order of addition.
  template <class Visit>
  void each(Visit visit, std::uint32_t first_row = 0) const {
    for (std::uint32_t row = first_row; row < entities_.size(); ++row) {
      visit(EntityId{entities_.key(row)}, *config_.find_class(entities_[row].type));
    }
  }
  bool is_controller(EntityId entity) const { return controllers_.has(entity.value); }
  bool is_destroyed(EntityId entity) const {
    return destroyed_.size() != 0 && destroyed_.find(entity.value) != Table::absent;
  }
  /// An entity sits out the tick on which it was spawned.
  bool is_active(EntityId entity) const {
    return entity.value <= last_id_before_tick_ && !is_destroyed(entity);
  }
  void open_tick() { last_id_before_tick_ = clock_[0].last_entity; }

  void mark_destroyed(EntityId entity, ControllerId controller);
  /// Has it count as a write to this table when an entity with a row in it is destroyed, since
  /// readers pass over that row from then on.
  void touch_on_destroy(Table& table) { touched_on_destroy_.push_back(&table); }
  /// In the order of their marking.
  std::span<const std::uint32_t> destroyed() const { return destroyed_.keys(); }
  /// What `mark_destroyed` was given.
  ControllerId last_controller_of(EntityId destroyed) const;
  /// Takes their rows out of every table.
  void remove_destroyed();
  void forget_destroyed();

  const ReplacedRows& replaced_rows() const { return replaced(entities_); }
  /// The last entity that no restore has touched, or none.
  EntityId last_kept() const;

  void rebuild_caches();
  void mend_caches();
  void check_state(const Require& require) const;
  void check_caches(const Require& require) const;

 private:
  void note_kinds(Column& column, std::uint32_t first_row) const;

  Store& store_;
  const MatchConfig& config_;
  bool& any_destroyed_;
  Rows<Clock> clock_;
  Rows<Entity> entities_;
  const Rows<Controller> controllers_;
  const Rows<Steer> steers_;
  const Rows<Transform> transforms_;
  const Rows<Collider> colliders_;
  std::uint32_t last_id_before_tick_ = 0;
  Table destroyed_;
  std::vector<Table*> touched_on_destroy_;
};

}  // namespace reprise::detail
