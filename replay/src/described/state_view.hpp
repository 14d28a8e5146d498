#pragma once

// State read from its description alone: a simulation, a keyframe and a client's replica all read
// alike.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reprise/math/vector.hpp"
#include "reprise/simulation.hpp"
#include "state/packed_rows.hpp"

namespace reprise {

/// A state that lies elsewhere, with one view for each described table.
struct StateView {
  StateView(const Description& described, std::vector<TableView> views);
  StateView(const Description& described, const StateImage& image);
  explicit StateView(const Simulation& simulation);

  const Description* description;
  std::vector<TableView> tables;
  /// If set, only the fields that this seat (`no_seat`: a spectator) is sent are shown.
  std::optional<SeatId> viewer;
};

/// One player, from the engine's own tables.
struct PlayerSummary {
  ControllerId controller;
  std::optional<SeatId> seat;
  std::uint32_t index = 0;
  std::string name;
  std::int32_t score = 0;
  ActorId pawn;
  std::optional<Vec3> position;
  Angle yaw;  ///< its aim, or its pawn's facing where the aim is not shown
  Angle pitch;
};

/// In order of addition.
std::vector<PlayerSummary> players_of(const StateView& state);
/// "waiting", "playing" or "over".
std::string phase_of(const StateView& state);

}  // namespace reprise
