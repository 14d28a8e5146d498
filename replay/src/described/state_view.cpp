#include "described/state_view.hpp"

#include "described/table_rows.hpp"
#include "state/packed_rows.hpp"
#include "world/inspection.hpp"

namespace reprise {

StateView::StateView(const Description& described, std::vector<TableView> views)
    : description(&described), tables(std::move(views)) {}

StateView::StateView(const Description& described, const StateImage& image)
    : description(&described) {
  for (const TableImage& table : image.tables) {
    tables.push_back({table.keys, table.rows});
  }
}

StateView::StateView(const Simulation& simulation) : description(&simulation.description()) {
  for (std::size_t index = 0; index < description->tables.size(); ++index) {
    tables.push_back(inspection::table(simulation, index));
  }
}

std::vector<PlayerSummary> players_of(const StateView& state) {
  const TableRows states(state, "PlayerState");
  const TableRows controllers(state, "Controller");
  const TableRows steers(state, "Steer");
  const TableRows transforms(state, "Transform");
  std::vector<PlayerSummary> players;
  for (const std::uint32_t key : states.keys()) {
    PlayerSummary& player = players.emplace_back();
    player.controller.value = key;
    player.index = static_cast<std::uint32_t>(states.number(key, "index").value_or(0));
    player.name = states.text(key, "name");
    player.score = static_cast<std::int32_t>(states.number(key, "score").value_or(0));
    if (const std::int64_t seat = controllers.number(key, "seat").value_or(no_seat);
        seat != no_seat) {
      player.seat = static_cast<SeatId>(seat);
    }
    player.pawn.value = static_cast<std::uint32_t>(controllers.number(key, "pawn").value_or(0));

    const auto of_pawn = [&](std::string_view path) {
      return transforms.number(player.pawn.value, path).value_or(0);
    };
    if (transforms.find(player.pawn.value)) {
      player.position = {Fixed::from_raw(of_pawn("position.x")),
                         Fixed::from_raw(of_pawn("position.y")),
                         Fixed::from_raw(of_pawn("position.z"))};
    }
    const bool owned = player.seat && player.seat == state.viewer;
    player.yaw = Angle::from_steps(steers.number(key, "aim.yaw", owned).value_or(of_pawn("yaw")));
    player.pitch =
        Angle::from_steps(steers.number(key, "aim.pitch", owned).value_or(of_pawn("pitch")));
  }
  return players;
}

std::string phase_of(const StateView& state) {
  const std::string phase = TableRows(state, "MatchState").text(0, "phase");
  return phase.empty() ? "waiting" : phase;
}

}  // namespace reprise
