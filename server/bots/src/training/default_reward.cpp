#include "training/default_reward.hpp"

namespace reprise::training {

float DefaultReward::earned(const Simulation& simulation, const EngineTables& tables, SeatId seat) {
  const std::uint64_t revision = inspection::table_revision(simulation, tables.player);
  const bool over = simulation.over();
  if (std::exchange(revision_, revision) == revision && !over) {
    return 0;
  }
  const MatchSight sight(simulation, tables, seat);
  const ControllerId self = sight.player();
  if (!self) {
    return 0;
  }
  const std::optional<int> team = inspection::team_of(simulation, seat);
  const auto& own = simulation.world().get<PlayerState>(self);
  double rivals = 0;
  double their_scores = 0;
  bool another_won = false;
  simulation.world().each<PlayerState, Controller>(
      [&](ControllerId id, const PlayerState& player, const Controller& controller) {
        const bool is_ally =
            controller.seat == seat || (team && controller.seat != no_seat &&
                                        inspection::team_of(simulation, controller.seat) == team);
        another_won = another_won || (player.won && !is_ally);
        if (!is_ally && sight.shows(id, tables.player)) {
          ++rivals;
          their_scores += player.score;
        }
      });
  const double lead = own.score - (their_scores / std::max(rivals, 1.0));
  const double gain = lead - std::exchange(lead_, lead).value_or(lead);
  const int outcome = own.won ? 1 : another_won ? -1 : 0;
  return static_cast<float>(gain + (over ? outcome : 0));
}

}  // namespace reprise::training
