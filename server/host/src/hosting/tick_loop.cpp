#include "hosting/tick_loop.hpp"

namespace reprise::hosting {

bool TickLoop::play_next() {
  const Tick tick = simulation_.ticks();
  if (over() || !pacing_.begin_tick(tick, players_)) {
    return false;
  }
  record_.clear();
  players_.collect(record_, pacing_.takes_input(tick));
  step_(record_);
  players_.after_tick();
  if (pacing_.end_tick(tick) && !over()) {
    players_.show();
  }
  return true;
}

}  // namespace reprise::hosting
