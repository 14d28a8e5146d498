#pragma once

#include <span>

#include "access/keyring.hpp"
#include "hosting/config.hpp"
#include "hosting/environment.hpp"
#include "hosting/metrics.hpp"
#include "reprise/game.hpp"

namespace reprise::hosting {

/// What every part of a host shares. Only the counts and the secrets change once it runs.
struct Context {
  std::span<const Game> games;
  HostConfig config;
  Environment environment;
  Metrics metrics;
  /// How many matches send their snapshots in each third of the interval.
  std::array<std::atomic<std::size_t>, 3> matches_by_turn{};
  Keyring keyring{{config.secret, config.other_secret},
                  config.audience,
                  [this](const std::string& what) { warn(what); }};

  Instant now() const { return environment.now(); }
  void report(const HostEvent& event) const {
    if (environment.observer) {
      environment.observer(event);
    }
  }
  void warn(const std::string& what) const {
    report({.kind = HostEvent::Kind::warning, .detail = what});
  }
};

}  // namespace reprise::hosting
