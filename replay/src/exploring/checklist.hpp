#pragma once

#include <functional>
#include <string>

#include "checks/checkmarks.hpp"
#include "reprise/simulation.hpp"

namespace reprise::exploring {

/// What a game declares and play may never show: its events, classes, levels and enumerators.
class Checklist {
 public:
  /// Adds the game's items to `seen`, which it then keeps up. Both must outlive it.
  Checklist(const Simulation& simulation, Checkmarks& seen);

  /// Call it after each tick.
  void hear_events();
  void look();

 private:
  struct Item {
    bool* seen = nullptr;
    std::function<bool()> shows;
  };

  void add_enumerators(std::size_t table);
  void add(const std::string& name, std::function<bool()> shows);

  const Simulation* simulation_;
  Checkmarks* seen_;
  std::vector<bool*> events_;  ///< by type; null for the engine's
  std::vector<Item> unseen_;
};

}  // namespace reprise::exploring
