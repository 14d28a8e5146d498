#pragma once

#include "input/carried_input.hpp"
#include "parts/controllers.hpp"

namespace reprise::detail {

/// Ticks a player controller so that every press reaches its pawn, and none that it has swallowed.
class PlayerInput {
 public:
  PlayerInput(World& world, Store& store, Entities& entities, const Bindings& bindings);

  void tick(const Driver& driver, const SeatActions& seat, Steer& steer);
  /// For one that accepts no input. Its waiting presses are dropped.
  [[gnu::noinline]] void tick_idle(const Driver& driver, const SeatActions& seat,
                                   const SeatActions& at_rest);

 private:
  /// Gives the actions that the controller swallowed.
  std::uint64_t play(const Driver& driver, const SeatActions& seat, Steer& steer);
  [[gnu::noinline]] void tick_swallowing(const Driver& driver, const SeatActions& seat,
                                         Steer& steer);
  [[gnu::noinline]] void queue_presses(ControllerId player, const SeatActions& seat,
                                       MoveIntent& intent);
  /// Undoes what the source made of actions that were swallowed after it ran.
  [[gnu::noinline]] void take_back(const Driver& driver, const SeatActions& seat,
                                   std::uint64_t swallowed, MoveIntent& intent);
  [[gnu::noinline]] void keep_swallowed(ControllerId player, std::uint64_t actions);

  World& world_;
  Entities& entities_;
  const Bindings& bindings_;
  StandardButtons buttons_;
  // Stand-ins that stay empty, for a game whose actions could never fill the real tables.
  std::optional<Table> no_presses_;
  std::optional<Table> no_swallowed_;
  Rows<PressQueue> presses_;
  Rows<SwallowedActions> swallowed_;
};

}  // namespace reprise::detail
