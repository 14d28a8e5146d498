#pragma once

#include "exploring/leg.hpp"
#include "reprise/math/random.hpp"
#include "reprise/simulation.hpp"

namespace reprise::exploring {

/// Makes up one leg's input, from its seed and the state alone. Each leg has a manner of its own,
/// since a few kinds of input, held for a while, get further than a little of everything.
class Improviser {
 public:
  /// Of the first `players` seats, any may be joined.
  Improviser(const Leg& leg, int players, const Simulation& simulation);

  /// Adds the input for the simulation's next tick.
  void next(const Simulation& simulation, TickRecord& record);
  SeatId lead() const { return lead_; }

 private:
  struct Player {
    SeatId seat = 0;
    Tick acts_at = 0;
    ActorId target{};  ///< what it makes for, if anything
  };

  std::uint32_t below(std::uint64_t count) { return random_.below(count); }
  bool one_in(std::uint64_t count) { return below(count) == 0; }
  template <class Items>
  auto any_of(const Items& items) {
    return items[below(items.size())];
  }

  void cast_players(const Simulation& simulation, TickRecord& record);
  void come_or_go(const Simulation& simulation, TickRecord& record);
  void act(const Simulation& simulation, Player& player, TickRecord& record);
  void make_move(const Simulation& simulation, SeatId seat, TickRecord& record);
  void make_for_target(const Simulation& simulation, const Player& player, TickRecord& record);
  InputEvent press(const Bindings& bindings, std::size_t action);
  InputEvent turn();
  ActorId any_actor(const World& world);

  Random random_;
  MoveSet allowed_;
  int joinable_;
  SeatId lead_;
  std::vector<std::size_t> moves_;  ///< those of `allowed_` that this game has
  std::uint32_t longest_pause_ = 0;
  bool crowded_ = false;
  bool seeks_targets_ = false;
  bool carries_on_ = false;  ///< with whatever is held, since that may be what was working
  bool begun_ = false;
  std::vector<Player> players_;
};

}  // namespace reprise::exploring
