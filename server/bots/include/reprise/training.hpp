#pragma once

#include <functional>
#include <span>
#include <vector>

#include "reprise/brain.hpp"
#include "reprise/game.hpp"

namespace reprise {

/// How Python's learners meet a game, where the defaults will not do. None of this is part of the
/// simulation, so it may use floats. Give it to `reprise_add_python_game`.
///
/// Each function is copied for each seat and episode, so a `mutable` lambda may keep a memory.
/// Copies run on several threads at once.
struct Training {
  Game game;

  /// Fills so many zeroed numbers from what a seat has been sent. A live server gives it the same.
  std::size_t observation_size = 0;
  std::function<void(const Replica&, SeatId, std::span<float>)> observe{};

  /// What a seat earns on the tick just played. Only training asks, so it may read anything.
  std::function<float(const Simulation&, SeatId)> reward{};

  /// Opponents beside the built-in ones.
  std::vector<BrainType> brains{};
};

}  // namespace reprise
