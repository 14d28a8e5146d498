#include "parts/timers.hpp"

#include <algorithm>
#include <utility>

namespace reprise::detail {

Timers::Timers(World& world, Store& store, EventLog& events)
    : world_(world), events_(events), clock_(store.rows<Clock>()), timers_(store.rows<Timer>()) {
  for (Column& column : store.columns()) {
    if (holds_payloads(column)) {
      payloads_.push_back(&column);
    }
  }
  ended_.reserve(store.entity_capacity());
}

TimerId Timers::start(const RowType& type, const void* event, Tick wait, bool repeats) {
  const auto payloads =
      std::ranges::find(payloads_, &type, [](const Column* column) { return &column->type(); });
  if (payloads == payloads_.end()) {
    fail("a timer carries one of the game's own events, and one that is heard: list " +
         in_quotes(type.name) + " with Game::mode or Game::on");
  }
  wait = std::max<Tick>(wait, 1);
  const TimerId timer{++clock_.edit_row(0).last_timer};
  timers_.add(timer.value, {clock_[0].tick + wait, repeats ? wait : 0});
  std::memcpy((*payloads)->write((*payloads)->add(timer.value)), event, type.size);
  return timer;
}

void Timers::cancel(TimerId timer) {
  if (timers_.has(timer.value)) {
    timers_.edit(timer.value) = {};
    any_ended_ = true;
  }
}

void Timers::fire() {
  const Tick now = clock_[0].tick;
  // No timer is ever overdue, and rows lie in order of creation, so this is the documented order.
  for (std::uint32_t row = 0, end = timers_.size(); row < end; ++row) {
    if (timers_[row].due != now || timers_[row].due == Timer::ended) {
      continue;
    }
    Timer& timer = timers_.edit_row(row);
    timer.due = timer.period == 0 ? Timer::ended : timer.due + timer.period;
    any_ended_ = any_ended_ || timer.due == Timer::ended;
    for (const Column* payloads : payloads_) {
      if (const std::uint32_t at = payloads->find(timers_.key(row)); at != Table::absent) {
        events_.emit(payloads->type(), payloads->read<std::byte>() + (at * payloads->type().size));
      }
    }
    // At once, so that a handler can cancel a later timer of this tick.
    events_.deliver(world_);
  }
}

void Timers::remove_ended() {
  if (!std::exchange(any_ended_, false)) {
    return;
  }
  ended_.clear();
  for (std::uint32_t row = 0; row < timers_.size(); ++row) {
    if (timers_[row].due == Timer::ended) {
      ended_.push_back(timers_.key(row));
    }
  }
  timers_.table().remove(ended_);
  for (Column* payloads : payloads_) {
    payloads->remove(ended_);
  }
}

void Timers::check_state(const Require& require) const {
  for (const std::uint32_t timer : timers_.keys()) {
    require(timer <= clock_[0].last_timer, "a timer's id has not been given out");
  }
}

void Timers::check_caches(const Require& require) const {
  require(any_ended_ || std::ranges::count(timers_.all(), Timer::ended, &Timer::due) == 0,
          "a timer that has ended would never be removed");
}

}  // namespace reprise::detail
