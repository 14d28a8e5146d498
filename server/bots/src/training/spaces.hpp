#pragma once

#include "reprise/training.hpp"
#include "training/action_set.hpp"
#include "training/default_observation.hpp"

namespace reprise::training {

/// How a learner sees and acts. A policy must play under those that it was trained under.
struct SpaceOptions {
  std::vector<std::string> actions{};
  bool continuous = false;
  std::size_t nearest = 2;
};

/// The observations and the actions of one game.
struct Spaces {
  /// `sample` is any match of the game. The training must outlive this.
  Spaces(const Training& rules, const Simulation& sample, const SpaceOptions& options);

  std::size_t observation_size() const {
    return training->observe ? training->observation_size : observation.names().size();
  }

  const Training* training;
  ActionSet actions;
  DefaultObservation observation;
};

}  // namespace reprise::training
