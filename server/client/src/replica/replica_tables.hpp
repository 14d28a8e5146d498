#pragma once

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
  std::optional<Hull> hull(EntityId actor) const {
    return replica_->has_hulls_ ? replica_->find<Hull>(actor) : std::nullopt;
  }
  ReplicaMaps maps() const { return replica_->maps_ ? *replica_->maps_ : ReplicaMaps(); }

 private:
  const Replica* replica_;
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
