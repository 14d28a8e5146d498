// The tick, in the order that the manual gives. Events are delivered as each step ends.

#include "world/engine.hpp"

namespace reprise::detail {

void Engine::step(const TickRecord& record) {
  last_veteran = clock[0].last_entity;
  events.open_tick();
  // The last tick's edges are dropped here and not at its end, so that reports can read them.
  for (SeatActions& seat : seat_actions) {
    seat.close_frame();
  }

  for (const SeatChange& change : record.changes) {
    apply_change(change);
  }
  deliver_events();
  apply_input(record.events);

  tick_controllers();
  deliver_events();
  hand_intent_to_pawns();

  tick_actors();
  deliver_events();
  if (!registry.lists_movement) {
    move_characters(*this);
    deliver_events();
  }
  for (const auto& system : registry.systems) {
    system(*this);
    deliver_events();
  }

  fire_timers();
  report_contacts();
  deliver_events();
  registry.mode->tick(*this);
  deliver_events();
  flush();

  if (const LevelEntry* level = requested_level) {
    close_level();
    open(*level);
  }

  record_positions();
  events.close_tick();
  ++clock.edit_row(0).tick;
}

}  // namespace reprise::detail
