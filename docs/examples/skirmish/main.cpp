#include <random>
#include <reprise/main.hpp>

#include "skirmish.hpp"

namespace skirmish {
namespace {

/// Plays on what its seat is sent: `--brain captain`. It attacks the weakest enemy that it sees,
/// runs to an alarm, and otherwise searches the fog.
struct Captain : Brain {
  explicit Captain(const BrainContext& context)
      : seat(context.seat), second(static_cast<Tick>(context.tick_rate)), dice(context.seed) {}

  void decide(const Observation& observation, Decision& decision) override {
    for (const Observation::Event& event : observation.events) {
      if (const std::optional<UnderAttack> alarm = event.as<UnderAttack>()) {
        goal = alarm->where;
        search_from = observation.tick + (5 * second);
      }
    }
    if (observation.tick < next_order) {
      return;
    }
    next_order = observation.tick + second;
    if (observation.tick >= search_from) {
      goal = {anywhere(), 0, anywhere()};
      search_from = observation.tick + (5 * second);
    }
    Order order{.target = {goal}};
    std::int32_t weakest = INT32_MAX;
    observation.state.each<Unit, Health, Transform>(
        [&](ActorId id, Unit unit, Health health, const Transform& place) {
          if (unit.commander == seat) {
            order.units.push_back(id);
          } else if (team_of(unit.commander) != team_of(seat) && health.points < weakest) {
            weakest = health.points;
            order.target = {place.position, id};
          }
        });
    decision.send_command(order);
  }

  int anywhere() { return static_cast<int>(dice() % std::uint32_t{2 * edge}) - edge; }

  SeatId seat;
  Tick second;
  std::mt19937 dice;
  Vec3 goal;
  Tick next_order = 0;
  Tick search_from = 0;
};

}  // namespace
}  // namespace skirmish

int main(int argc, char** argv) {
  return reprise::main(argc, argv, {skirmish::game()},
                       {reprise::brain_type<skirmish::Captain>("captain", "hunts with one army")});
}
