#pragma once

// Two ways to read what one seat may see, with the same results. A replica is the definition.
// Training reads the match itself, since to make a replica costs more than a small game's tick.

#include <algorithm>

#include "reprise/replica.hpp"
#include "reprise/simulation.hpp"
#include "reprise/world.hpp"
#include "world/inspection.hpp"

namespace reprise::training {

/// Where the engine's own tables are in a description.
struct EngineTables {
  explicit EngineTables(const Description& description);

  std::size_t entity, transform, controller, player, character, match;
};

inline const std::byte* row_in(TableView table, EntityId entity, std::size_t row_size) {
  const auto found = std::ranges::find(table.keys, entity.value);
  return found == table.keys.end()
             ? nullptr
             : table.rows.data() +
                   (static_cast<std::size_t>(found - table.keys.begin()) * row_size);
}

class ReplicaSight {
 public:
  ReplicaSight(const Replica& replica, SeatId seat) : replica_(&replica), seat_(seat) {}

  Tick tick() const { return replica_->tick(); }
  ControllerId player() const {
    const std::optional<PlayerView> view = replica_->player(seat_);
    return view ? view->controller : ControllerId{};
  }
  /// `table` is that of `T`.
  template <class T>
  std::optional<T> find(EntityId entity, std::size_t /*table*/) const {
    return replica_->find<T>(entity);
  }
  std::optional<Transform> place(EntityId entity) const {
    return replica_->find<Transform>(entity);
  }
  /// Fields that the seat is not sent may have any value.
  const std::byte* row(std::size_t table, EntityId entity, std::size_t row_size) const {
    const TableImage& rows = replica_->image().tables[table];
    return row_in({rows.keys, rows.rows}, entity, row_size);
  }
  /// Equal for as long as the entities are the same. 0 if that is not known.
  static std::uint64_t entities_revision() { return 0; }
  template <class Visit>
  void each_entity(Visit visit) const {
    replica_->each<Entity>(visit);
  }

 private:
  const Replica* replica_;
  SeatId seat_;
};

class MatchSight {
 public:
  MatchSight(const Simulation& simulation, const EngineTables& tables, SeatId seat)
      : simulation_(&simulation),
        world_(&simulation.world()),
        tables_(&tables),
        seat_(seat),
        filtered_(inspection::filters_visibility(simulation.game())) {}

  Tick tick() const { return world_->tick() - 1; }
  ControllerId player() const {
    const ControllerId player = world_->player_at(seat_);
    return player && shows(player, tables_->controller) && shows(player, tables_->player)
               ? player
               : ControllerId{};
  }
  template <class T>
  const T* find(EntityId entity, std::size_t table) const {
    const T* found = world_->find<T>(entity);
    return found != nullptr && shows(entity, table) ? found : nullptr;
  }
  std::optional<Transform> place(EntityId entity) const {
    const auto* exact = find<Transform>(entity, tables_->transform);
    if (exact == nullptr) {
      return std::nullopt;
    }
    return world_->has<Character>(entity) ? as_sent(*exact, entity) : *exact;
  }
  const std::byte* row(std::size_t table, EntityId entity, std::size_t row_size) const {
    const std::byte* found = row_in(inspection::table(*simulation_, table), entity, row_size);
    return found != nullptr && shows(entity, table) ? found : nullptr;
  }
  std::uint64_t entities_revision() const {
    return inspection::table_revision(*simulation_, tables_->entity);
  }
  /// Hidden ones too, which have no `place`.
  template <class Visit>
  void each_entity(Visit visit) const {
    world_->each<Entity>([&](ActorId id, const Entity& entity) { visit(id, entity); });
  }

  bool shows(EntityId entity, std::size_t table) const {
    return !filtered_ || inspection::visible(*simulation_, seat_, entity, table);
  }

 private:
  Transform as_sent(Transform place, EntityId character) const;

  const Simulation* simulation_;
  const World* world_;
  const EngineTables* tables_;
  SeatId seat_;
  bool filtered_;
};

}  // namespace reprise::training
