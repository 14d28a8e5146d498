#pragma once

#include <array>
#include <optional>
#include <vector>

#include "collision/stride.hpp"
#include "parts/event_log.hpp"
#include "parts/nearby.hpp"

namespace reprise::detail {

/// Runs the character mover over the world's columns.
class Movement {
 public:
  Movement(Store& store, const Entities& entities, Space& space, EventLog& events, int tick_rate);

  /// These move every character, by the movers of engine rules 1 and 2.
  void stride_all();
  void walk_all();
  /// What `walk_all` does for one, with nothing written to the world.
  void walk_one(ActorId actor, Vec3& feet, Character& character, const CharacterTuning& tuning,
                const MoveIntent& intent) const;
  Figure figure_of(ActorId actor, const CharacterTuning& tuning) const {
    return figure_of(actor, Gait(tuning, per_tick_));
  }
  /// The actors that it moves.
  std::span<const std::uint32_t> characters() const { return characters_.keys(); }

 private:
  struct Tuned {
    CharacterTuning tuning;
    Gait gait;
    Figure figure;  ///< with no `SlopeLimit`
  };
  /// One character, as its mover is given it.
  struct Turn {
    std::uint32_t slot;
    const Point& feet;
    Character& character;
    const Tuned& tuned;
    const MoveIntent& intent;
  };

  /// `move(turn)` gives the new place of the feet.
  template <class Move>
  void move_each(Move move);
  Figure figure_of(ActorId actor, const Gait& gait) const;

  const Entities& entities_;
  Space& space_;
  EventLog& events_;
  PerTick per_tick_;
  const Rows<Collider> colliders_;
  const Rows<MoveIntent> intents_;
  const Rows<CharacterTuning> tunings_;
  const Column* slope_limits_;
  Rows<Character> characters_;
  Rows<Transform> transforms_;
  std::array<std::optional<Tuned>, 4> gaits_;  ///< checked against the tuning before each use
  Obstacles obstacles_;                        ///< scratch space
};

}  // namespace reprise::detail
