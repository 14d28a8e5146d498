#pragma once

// Capture the flag: the state that the rules, a brain and the tests all read.

#include <reprise/reprise.hpp>

namespace flags {

using namespace reprise;

enum class Team : std::uint8_t { red, blue };
REPRISE_ENUM(Team, red, blue)

/// On players, runners, banners and spawn points.
struct Side {
  Team team = Team::red;
};
REPRISE_COMPONENT(Side, team)
REPRISE_REPLICATE(Side, team)

struct Flag {
  Vec3 home;
  ActorId carrier;
  TimerId returning;
};
REPRISE_COMPONENT(Flag, home, carrier, returning)
REPRISE_REPLICATE(Flag, home, carrier)

struct Captured {
  Team by = Team::red;
};
REPRISE_EVENT(Captured, by)

Game game();

/// Where a runner should go: to the other team's flag, and then home. `state` is a `World` or a
/// `Replica`, so the AI and the brain share this.
template <class State>
Vec3 goal_of(const State& state, Team team, ActorId runner) {
  Vec3 home;
  std::optional<Vec3> prize;
  state.template each<Flag, Side, Transform>(
      [&](ActorId /*banner*/, const Flag& flag, const Side& side, const Transform& place) {
        if (side.team == team) {
          home = flag.home;
        } else if (flag.carrier != runner) {
          prize = place.position;
        }
      });
  return prize.value_or(home);
}

}  // namespace flags
