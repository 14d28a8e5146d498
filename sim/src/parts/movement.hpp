#pragma once

#include <array>
#include <optional>
#include <vector>

#include "collision/stride.hpp"
#include "parts/event_log.hpp"
#include "parts/space.hpp"

namespace reprise::detail {

/// Runs the character mover over the world's columns.
class Movement {
 public:
  Movement(Store& store, const Entities& entities, Space& space, EventLog& events, int tick_rate);

  void move_characters();
  /// The actors that it moves.
  std::span<const std::uint32_t> characters() const { return characters_.keys(); }

 private:
  struct Tuned {
    CharacterTuning tuning;
    Gait gait;
  };

  const Entities& entities_;
  Space& space_;
  EventLog& events_;
  PerTick per_tick_;
  const Rows<Collider> colliders_;
  const Rows<MoveIntent> intents_;
  const Rows<CharacterTuning> tunings_;
  Rows<Character> characters_;
  Rows<Transform> transforms_;
  std::array<std::optional<Tuned>, 4> gaits_;  ///< checked against the tuning before each use
  std::vector<Solid> obstacles_;               ///< scratch space
};

}  // namespace reprise::detail
