#pragma once

#include "parts/riders.hpp"
#include "rules/versions.hpp"

namespace reprise::detail {

/// What follows, under engine rules 2, when game code moves an actor or changes its shape.
class Motion {
 public:
  explicit Motion(const RulesContext& context);

  void actor_moved(ActorId actor, const Posture& before, bool teleported);
  void collider_changed(ActorId actor, const Collider& before);
  void close_tick() { riders_.close_tick(); }

 private:
  const Entities& entities_;
  const Meshes& meshes_;
  History& history_;
  Contacts& contacts_;
  Riders riders_;
  std::int64_t longest_move_;
  const Rows<Collider> colliders_;
  const Rows<Character> characters_;
};

}  // namespace reprise::detail
