// Timers, and the events that they and game code emit.

#include <algorithm>

#include "world/engine.hpp"

namespace reprise {
namespace detail {

void Engine::fire_timers() {
  // No timer is ever overdue, and rows lie in order of creation, so this is the documented order.
  for (std::uint32_t row = 0, end = timers.size(); row < end; ++row) {
    if (timers[row].due != now() || timers[row].due == Timer::ended) {
      continue;
    }
    Timer& timer = timers.edit_row(row);
    timer.due = timer.period == 0 ? Timer::ended : timer.due + timer.period;
    any_timer_ended = any_timer_ended || timer.period == 0;
    for (const Column* payloads : timer_payloads) {
      if (const std::uint32_t at = payloads->find(timers.key(row)); at != Table::absent) {
        events.emit(payloads->type(), payloads->read<std::byte>() + (at * payloads->type().size));
      }
    }
    // At once, so that a handler can cancel a later timer of this tick.
    deliver_events();
  }
}

void Engine::remove_ended_timers() {
  if (!std::exchange(any_timer_ended, false)) {
    return;
  }
  scratch_keys.clear();
  for (std::uint32_t row = 0; row < timers.size(); ++row) {
    if (timers[row].due == Timer::ended) {
      scratch_keys.push_back(timers.key(row));
    }
  }
  timers.table().remove(scratch_keys);
  for (Column* payloads : timer_payloads) {
    payloads->remove(scratch_keys);
  }
}

}  // namespace detail

Tick World::tick() const { return engine().now(); }

Tick World::ticks_in(Delay delay) const {
  return static_cast<Tick>(std::clamp<std::int64_t>(delay.ticks(tick_rate_), 0, INT32_MAX));
}

void World::emit_erased(const detail::RowType& type, const void* event) {
  engine().events.emit(type, event);
}

TimerId World::start_timer(const detail::RowType& type, const void* event, Delay delay,
                           bool repeats) {
  detail::Engine& inside = engine();
  const auto payloads =
      std::ranges::find_if(inside.timer_payloads,
                           [&](const detail::Column* column) { return &column->type() == &type; });
  if (payloads == inside.timer_payloads.end()) {
    fail("a timer carries one of the game's own events, and one that is heard: list " +
         in_quotes(type.name) + " with Game::mode or Game::on");
  }
  const Tick wait = std::max<Tick>(ticks_in(delay), 1);
  const TimerId timer{++inside.clock.edit_row(0).last_timer};
  inside.timers.add(timer.value, {tick() + wait, repeats ? wait : 0});
  std::memcpy((*payloads)->write((*payloads)->add(timer.value)), event, type.size);
  return timer;
}

void World::cancel(TimerId timer) {
  detail::Engine& inside = engine();
  if (inside.timers.find(timer.value) != nullptr) {
    inside.timers.edit(timer.value) = {};
    inside.any_timer_ended = true;
  }
}

}  // namespace reprise
