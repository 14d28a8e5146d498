#include <reprise/main.hpp>

#include "flags.hpp"

namespace flags {
namespace {

/// Plays from outside the simulation, on what its seat is sent: `--brain thief`.
struct Thief : Brain {
  explicit Thief(const BrainContext& context) : seat(context.seat) {}

  void decide(const Observation& observation, Decision& decision) override {
    const Replica& state = observation.state;
    if (const auto self = state.player(seat); self && self->transform) {
      const Vec3 goal = goal_of(state, state.find<Side>(self->controller).value().team, self->pawn);
      decision.events = {InputEvent::aim(yaw_of(goal - self->transform->position), 0_deg),
                         InputEvent::set(Name("move-up"), 1)};
    }
  }

  SeatId seat;
};

}  // namespace
}  // namespace flags

int main(int argc, char** argv) {
  return reprise::main(argc, argv, {flags::game()},
                       {reprise::brain_type<flags::Thief>("thief", "runs straight for the flag")});
}
