#include "checks/witness.hpp"

namespace reprise {

Witness::Witness(const Source& source, std::span<const Game> games,
                 const std::vector<std::string>& ignored) {
  try {
    player_.emplace(source, games, PlaybackOptions{.ignored = ignored});
  } catch (const ReplayError&) {
    player_.reset();
  }
}

const Simulation* Witness::at(Tick tick) {
  if (!player_ || player_->divergence().value_or(UINT32_MAX) <= tick) {
    return nullptr;
  }
  if (!player_->seek(tick)) {
    player_.reset();
    return nullptr;
  }
  const bool proved = player_->outcome() == Comparison::Outcome::same &&
                      player_->divergence().value_or(UINT32_MAX) > tick;
  return proved ? &player_->simulation() : nullptr;
}

std::optional<StateImage> Witness::recorded_state(Tick tick) {
  const Simulation* simulation = player_ && player_->comparison().whole() ? at(tick) : nullptr;
  if (simulation == nullptr) {
    return std::nullopt;
  }
  return Projection(player_->header().description, *simulation).image(*simulation);
}

}  // namespace reprise
