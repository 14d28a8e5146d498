#include "memory/working_set.hpp"

#include <algorithm>
#include <functional>

#include "world/engine.hpp"

namespace reprise::detail {

void WorkingSet::add_bytes(const void* first, std::size_t count) {
  // More than this would push its own start out of the cache. And long columns need no hint: the
  // processor sees that they are read in order.
  constexpr std::size_t max_lines = 2048;
  constexpr std::size_t max_run_bytes = 4096;
  if (count == 0 || lines_.size() >= max_lines) {
    return;
  }
  const auto begin = reinterpret_cast<std::uintptr_t>(first);
  const std::uintptr_t end = begin + std::min(count, max_run_bytes);
  for (auto line = begin - (begin % cache_line_bytes); line < end; line += cache_line_bytes) {
    lines_.push_back(reinterpret_cast<const char*>(line));  // NOLINT(performance-no-int-to-ptr)
  }
}

void WorkingSet::sort() {
  std::ranges::sort(lines_);
  lines_.erase(std::unique(lines_.begin(), lines_.end()), lines_.end());
}

void list_working_set(const World& world, WorkingSet& set) {
  Engine::of(world).list_working_set(set);
}

void Engine::list_working_set(WorkingSet& set) const {
  set.add_bytes(&tick_rate_, static_cast<std::size_t>(reinterpret_cast<const char*>(this + 1) -
                                                      reinterpret_cast<const char*>(&tick_rate_)));
  for (const Column& column : columns) {
    set.add(column);
    if (column.size() != 0) {
      set.add(slots_[column.type().id.hash % slots_.size()]);
      column.list_working_set(set);
    }
  }
  for (const SeatActions& seat : seat_actions) {
    set.add(seat);
  }
  set.add_items(setting_values);
  set.add_items(drivers);
  set.add_items(tickers);
  set.add_items(proxies);
  set.add_start(scratch_solids, 2);
  broad_phase.list_working_set(set);
}

}  // namespace reprise::detail
