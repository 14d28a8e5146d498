#pragma once

#include <optional>
#include <vector>

#include "input/stock_steering.hpp"
#include "parts/entities.hpp"
#include "parts/rules.hpp"
#include "parts/seats.hpp"

namespace reprise::detail {

/// A controller, and what drives it.
struct Driver {
  ControllerId id;
  const ClassEntry* type = nullptr;
  /// A player controller has one of these two.
  const IntentSource* source = nullptr;
  const StockSteering* steering = nullptr;

  /// A player controller's own tick.
  void tick(World& world, Input& input) const {
    if (type->ticks) {
      type->player->tick(world, id, input);
    }
  }
};

/// Adds controllers, ticks them, and gives their intent to their pawns.
class Controllers {
 public:
  Controllers(World& world, Store& store, const MatchConfig& config, Entities& entities,
              const Seats& seats, Rules& rules);

  ControllerId construct(const ClassEntry& type, SeatId seat);
  void begin_play(ControllerId controller);
  /// As `World::set`.
  Controller& overwrite(EntityId entity, const Controller& value);
  /// The living ones, in order of addition.
  Found<ControllerId> at_seat(SeatId seat) const;
  /// Notes whether its player is away, and has the mode's AI stand in if the mode wants that.
  void update_presence(ControllerId controller);

  /// A player's turn is `players.tick(driver, seat, steer)`, or `players.tick_idle(driver, seat)`
  /// if it accepts no input. They differ with the rules, and are too hot to be virtual.
  template <class PlayerTicks>
  void tick(PlayerTicks& players);
  void hand_intent_to_pawns();
  void drop_destroyed();

  void rebuild_caches();
  void check_state(const Require& require) const;
  void check_caches(const Require& require) const;

 private:
  Driver driver_for(ControllerId controller, const ClassEntry& type);
  [[noreturn, gnu::cold, gnu::noinline]] static void fail_seatless(ControllerId controller,
                                                                   SeatId seat);
  void add_autopilot(ControllerId controller);
  /// The AI that drives this controller on this tick, if one does.
  const AiController* ai_of(const Driver& driver, const Controller& controller) const;

  World& world_;
  const MatchConfig& config_;
  Entities& entities_;
  const Seats& seats_;
  Rules& rules_;
  const Rows<PlayerState> player_states_;
  // These two and `drivers_` grow only in `construct`, so one row number serves all three.
  Rows<Controller> controllers_;
  Rows<Steer> steers_;
  Rows<Autopilot> autopilots_;
  Rows<MoveIntent> intents_;
  std::vector<Driver> drivers_;
  std::optional<StockSteering> stock_steering_;  ///< only a game that uses it needs its actions
};

template <class PlayerTicks>
void Controllers::tick(PlayerTicks& players) {
  const std::span<const SeatActions> seats = seats_.actions();
  const Entities& entities = entities_;
  // Rows never move within a tick. One that a controller adds waits for the next.
  const Driver* next_driver = drivers_.data();
  Steer* next_steer = steers_.edit_all().data();
  for (const Controller& controller : controllers_.all()) {
    const Driver& driver = *next_driver++;
    Steer& steer = *next_steer++;
    if (entities.is_destroyed(driver.id)) {
      continue;
    }
    if (const AiController* ai = ai_of(driver, controller); ai != nullptr) {
      if (controller.accepts_input) {
        ai->tick(world_, driver.id, steer, autopilots_.edit(driver.id.value).random);
      }
    } else if (!controller.accepts_input) {
      players.tick_idle(driver,
                        controller.seat < seats.size() ? seats[controller.seat] : seats_.at_rest(),
                        seats_.at_rest());
    } else if (controller.seat < seats.size()) [[likely]] {
      players.tick(driver, seats[controller.seat], steer);
    } else {
      fail_seatless(driver.id, controller.seat);
    }
  }
}

}  // namespace reprise::detail
