#pragma once

#include "game/form.hpp"
#include "game/geometry_tables.hpp"
#include "reprise/replica.hpp"
#include "snapshot/layout.hpp"
#include "state/packed_rows.hpp"

namespace reprise {

class Simulation;

using ReplicaMaps = std::vector<std::shared_ptr<const detail::Map>>;

/// A replica's rows by index into `Description::tables`. Keys rise.
class ReplicaTables {
 public:
  explicit ReplicaTables(const Replica& replica) : replica_(&replica) {}

  std::optional<std::size_t> table_index(std::string_view component) const {
    return replica_->layout_->index_of(component);
  }
  TableView table(std::size_t index) const { return replica_->table(index); }
  /// Null if there is no such row.
  const std::byte* row(std::size_t index, EntityId entity) const {
    return replica_->row(index, entity);
  }
  std::span<const Leaf> leaves(std::size_t index) const {
    return replica_->layout_->tables.at(index).leaves;
  }
  /// The engine's, and not a game's own component of that name.
  template <class T>
  std::optional<T> geometry(EntityId actor) const {
    return (replica_->geometry_ & detail::need_of(detail::row_type<T>)) != 0
               ? replica_->find<T>(actor)
               : std::nullopt;
  }
  std::optional<Angle> roll(EntityId actor) const {
    const std::optional<Roll> found = geometry<Roll>(actor);
    return found ? std::optional(found->angle) : std::nullopt;
  }
  ReplicaMaps maps() const { return replica_->maps_ ? *replica_->maps_ : ReplicaMaps(); }

 private:
  const Replica* replica_;
};

/// The components that make up an actor's shape.
struct ReplicaForm {
  ReplicaForm(const Replica& replica, EntityId actor, const Collider& own)
      : collider(own),
        hull(ReplicaTables(replica).geometry<Hull>(actor)),
        compound(ReplicaTables(replica).geometry<Compound>(actor)),
        roll(ReplicaTables(replica).roll(actor)) {}

  detail::Form form() const {
    return {collider, hull ? &*hull : nullptr, compound ? &*compound : nullptr};
  }
  /// Whether it is more than the collider's shape, unturned.
  bool turns() const { return form().turns(roll.has_value()); }

  Collider collider;
  std::optional<Hull> hull;
  std::optional<Compound> compound;
  std::optional<Angle> roll;
};

/// The way into a replica, for those that fill it.
class ReplicaWriter {
 public:
  static const StateLayout& layout(const Replica& replica) { return *replica.layout_; }
  static const std::shared_ptr<const StateLayout>& shared_layout(const Replica& replica) {
    return replica.layout_;
  }
  static TableImage& table(Replica& replica, std::size_t index) {
    return replica.image_.tables[index];
  }
  /// Works out now how to read these types, so that reading them allocates nothing.
  template <class... T>
  static void prepare(const Replica& replica) {
    (replica.reading_of(detail::row_type<T>), ...);
  }
  static void set_maps(Replica& replica, std::shared_ptr<const ReplicaMaps> maps) {
    replica.maps_ = std::move(maps);
  }
  static void take_maps(Replica& replica, const Simulation& simulation);
  static void set_tick(Replica& replica, Tick tick) { replica.tick_ = tick; }
};

}  // namespace reprise
