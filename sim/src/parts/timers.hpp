#pragma once

#include <vector>

#include "game/own_state.hpp"
#include "parts/event_log.hpp"
#include "parts/store.hpp"

namespace reprise::detail {

/// Events that wait for a later tick.
class Timers {
 public:
  Timers(World& world, Store& store, EventLog& events);

  /// Whether this table holds what timers carry, and so is no component.
  static bool holds_payloads(const Column& column) {
    return column.scope == Scope::timer && &column.type() != &row_type<Timer>;
  }

  /// It waits at least until the next tick.
  TimerId start(const RowType& type, const void* event, Tick wait, bool repeats);
  void cancel(TimerId timer);
  void fire();
  void remove_ended();

  void rebuild_caches() { any_ended_ = true; }
  void check_state(const Require& require) const;
  void check_caches(const Require& require) const;

 private:
  World& world_;
  EventLog& events_;
  Rows<Clock> clock_;
  Rows<Timer> timers_;
  std::vector<Column*> payloads_;
  bool any_ended_ = false;
  std::vector<std::uint32_t> ended_;  ///< scratch space
};

}  // namespace reprise::detail
