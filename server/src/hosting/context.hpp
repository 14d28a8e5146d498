#pragma once

#include <span>

#include "hosting/config.hpp"
#include "hosting/metrics.hpp"
#include "hosting/surroundings.hpp"
#include "reprise/game.hpp"

namespace reprise::hosting {

/// What every part of a host shares. Only the metrics change once it runs.
struct Context {
  std::span<const Game> games;
  HostConfig config;
  Surroundings world;
  Metrics metrics;

  void report(const HostEvent& event) const {
    if (world.observer) {
      world.observer(event);
    }
  }
};

}  // namespace reprise::hosting
