#pragma once

#include <vector>

#include "game/own_state.hpp"
#include "parts/store.hpp"
#include "reprise/world.hpp"

namespace reprise::detail {

/// Which seats are taken, and what their controls come to. It calls no game code.
class Seats {
 public:
  Seats(Store& store, const MatchConfig& config);

  /// Rejects a seat that is missing or taken, and a wrong name.
  void take(SeatId seat, const std::string& name);
  void vacate(SeatId seat);
  /// Null unless it is taken.
  const Seat* find(SeatId seat) const { return taken_.find(seat); }
  Seat& edit(SeatId seat) { return taken_.edit(seat); }
  /// Lowest first.
  Found<SeatId> taken() const;

  /// Drops the last tick's edges. That waits until now so that reports can read them.
  void open_tick();
  void apply(std::span<const SeatEvent> input);
  /// By seat.
  std::span<const SeatActions> actions() const { return actions_; }
  const SeatActions& at_rest() const { return at_rest_; }
  /// What a seat holds, with no edges. It reads no cache.
  SeatActions resolve(SeatId seat) const;

  void rebuild_caches();
  void mend_caches();
  void check_state(const Require& require) const;
  void check_caches(const Require& require) const;

 private:
  Rows<Seat> taken_;
  Rows<HeldControls> held_controls_;
  Rows<HeldActions> held_actions_;
  Fixed longest_lag_;
  SeatActions at_rest_;
  std::vector<SeatActions> actions_;
  std::vector<HeldInput> sources_;  ///< what each seat's actions were worked out from
};

}  // namespace reprise::detail
