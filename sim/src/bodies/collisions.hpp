#pragma once

#include "bodies/pairs.hpp"

namespace reprise::detail::physics {

/// Makes the solver's contacts, and keeps and reports what came of them.
class Collisions {
 public:
  Collisions(const DynamicsContext& context, Participants& participants, Solver& solver);

  void load(std::span<const Pairs::Pair> pairs);
  /// Keeps each impulse for the next tick.
  void store();
  void report_impacts();

  void check_state(const Require& require) const;

 private:
  /// What one of the solver's contacts is between.
  struct Source {
    const Participant* first;
    const Participant* second;
    Corner arm;
    bool is_push = false;  ///< a character's, which lasts for one tick
  };

  void load_body(const Participant& body, std::span<const Pairs::Pair> pairs);
  void meet_scenery(const Participant& body, const Convex& piece,
                    std::span<const Pairs::Pair> pairs);
  void meet_body(const Participant& body, const Convex& piece, const Participant& other);
  void meet_character(const Participant& body, const Participant& character);
  void add_push(const Participant& body, const Participant& character, const Manifold& manifold);
  void add(const Participant& first, const Participant& second, const Manifold& manifold);
  void recall(ContactPoint& contact, const Source& source);

  Space& space_;
  EventLog& events_;
  const PhysicsOptions& options_;
  Participants& participants_;
  Solver& solver_;
  const Rows<Character> characters_;
  const Rows<CharacterTuning> tunings_;
  const Rows<MoveIntent> intents_;
  const Rows<RigidBody> bodies_;
  Rows<ContactImpulse> impulses_;

  Participant map_;
  SceneryContacts scenery_;
  std::vector<Source> sources_;            ///< beside the solver's contacts
  std::vector<ContactImpulse> recalled_;   ///< those of the body in hand that are not yet taken
  std::vector<ContactImpulse> kept_;       ///< scratch space
  std::vector<std::uint32_t> spare_rows_;  ///< scratch space
  std::vector<ActorId> standing_;          ///< characters whose weight a body has
  std::vector<Impact> impacts_;            ///< scratch space
};

}  // namespace reprise::detail::physics
