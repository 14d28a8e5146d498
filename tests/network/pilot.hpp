#pragma once

#include <array>
#include <vector>

#include "reprise/input/record.hpp"
#include "reprise/math/random.hpp"

namespace reprise::test {

/// Restless hands: they run, jump and turn at random, but neither shoot nor take the buggy.
class Pilot {
 public:
  explicit Pilot(std::uint64_t seed) : random_(seed) {}

  /// One tick's events.
  std::vector<InputEvent> next() {
    static const std::array keys{control("KeyW"), control("KeyA"),      control("KeyS"),
                                 control("KeyD"), control("ShiftLeft"), control("KeyC"),
                                 control("Space")};
    std::vector<InputEvent> events;
    if (random_.chance(0.15_fx)) {
      const std::size_t key = random_.below(keys.size());
      held_[key] = !held_[key];
      events.push_back(held_[key] ? InputEvent::down(keys[key]) : InputEvent::up(keys[key]));
    }
    if (random_.chance(0.5_fx)) {
      const Angle yaw = 4_deg * random_.between(-1, 1);
      events.push_back(InputEvent::look(yaw, 1_deg * random_.between(-1, 1)));
    }
    return events;
  }

 private:
  Random random_;
  std::array<bool, 7> held_{};
};

}  // namespace reprise::test
