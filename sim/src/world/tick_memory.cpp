// The memory that a tick and its hash read, for a host that fetches it ahead.

#include "world/engine.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace detail {
namespace {

/// The engine reads these rows when something spawns or changes, and not on every tick.
bool is_seldom_read(const RowType& type) {
  constexpr const RowType* types[] = {&row_type<Entity>,      &row_type<Collider>,
                                      &row_type<Appearance>,  &row_type<Tags>,
                                      &row_type<PlayerState>, &row_type<CameraChannel>};
  return std::ranges::find(types, &type) != std::end(types);
}

}  // namespace

void Engine::list_working_set(WorkingSet& set) const {
  set.add_from(tick_rate_, scratch_contacts);
  set.add(scratch_contacts);
  for (const Column& column : columns) {
    set.add<Table>(column);
    if (column.size() != 0 && !is_seldom_read(column.type())) {
      set.add(slots_[column.type().id.hash % slots_.size()]);
      set.add(column);
      column.list_working_set(set);
    }
  }
  set.add_bytes(colliders.table().keys().data(), colliders.table().keys().size_bytes());
  for (const SeatActions& seat : seat_actions) {
    seat.list_working_set(set);
  }
  set.add_items(setting_values);
  set.add_items(drivers);
  set.add_items(tickers);
  set.add_items(proxies);
  set.add_start(scratch_solids, 2);
  broad_phase.list_working_set(set);
}

}  // namespace detail

void inspection::list_working_set(const Simulation& simulation, detail::WorkingSet& set) {
  detail::Engine::of(simulation.world()).list_working_set(set);
}

}  // namespace reprise
