#pragma once

#include <vector>

#include "reprise/math/random.hpp"
#include "reprise/simulation.hpp"

namespace reprise {

/// Seeded input for any game: its bound controls, actions and typed commands, turning, and players
/// who come, drop and go. It is the same on every platform.
class RandomInput {
 public:
  RandomInput(std::uint64_t seed, int players);

  /// Adds the input for the simulation's next tick.
  void next(const Simulation& simulation, TickRecord& record);

 private:
  struct Player {
    std::vector<Control> held;
    bool away = false;
  };

  bool every(int seconds, const Simulation& simulation);
  void act(const Simulation& simulation, SeatId seat, TickRecord& record);
  InputEvent use_control(Player& player, Control control);
  Angle small_turn(int degrees);

  Random random_;
  std::vector<Player> players_;
};

}  // namespace reprise
