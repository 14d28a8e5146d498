#include "world/inspection.hpp"

#include "world/engine.hpp"

namespace reprise::inspection {
namespace {

/// For what reads the state alone, and so need not wait for the caches.
const detail::Engine& inside(const Simulation& simulation) {
  return static_cast<const detail::Engine&>(simulation.world());
}

}  // namespace

TableView table(const Simulation& simulation, std::size_t index) {
  return inside(simulation).columns[index].view();
}

std::uint64_t table_revision(const Simulation& simulation, std::size_t index) {
  return inside(simulation).columns[index].revision();
}

std::optional<SeatId> owner(const Simulation& simulation, EntityId entity) {
  const detail::Engine& engine = inside(simulation);
  const Possession* possession = engine.possessions.find(entity.value);
  return detail::seat_of(
      engine.controllers.find(possession == nullptr ? entity.value : possession->controller.value));
}

bool visible(const Simulation& simulation, SeatId seat, EntityId entity, std::size_t table) {
  const detail::Engine& engine = inside(simulation);
  return engine.shows(seat, entity, engine.columns[table]);
}

bool filters_visibility(const Simulation& simulation) {
  return inside(simulation).registry.filters_visibility;
}

const SeatActions& actions(const Simulation& simulation, SeatId seat) {
  const detail::Engine& engine = detail::Engine::of(simulation.world());
  return seat < engine.seat_count ? engine.seat_actions[seat] : engine.resting_seat;
}

void drop_caches(Simulation& simulation) {
  auto& engine = const_cast<detail::Engine&>(inside(simulation));
  for (detail::Column& column : engine.columns) {
    column.drop_caches();
  }
  engine.caches_stale = true;
}

}  // namespace reprise::inspection
