#pragma once

#include <optional>
#include <string>

#include "checks/checkmarks.hpp"
#include "chunks/chunks.hpp"
#include "game/conditions.hpp"
#include "reprise/simulation.hpp"

namespace reprise {

/// Looks at a match after each tick for what is wrong though nothing throws, and for the states
/// that its game should sometimes reach.
class Watch {
 public:
  /// A replay with this label holds its pawns to within so many metres of the other colliders.
  static constexpr std::string_view margin_label = "explore.margin";

  Watch(const Game& game, const Metadata& labels);

  /// What is wrong now, if anything. It catches what a game's condition throws.
  std::optional<std::string> look_at(const Simulation& simulation);
  /// Which `sometimes` conditions have held.
  Checkmarks states() const { return states_.by_name(); }

 private:
  detail::ReachedStates states_;
  std::optional<Fixed> margin_;
};

}  // namespace reprise
