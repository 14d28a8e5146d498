#include "mouse.hpp"

namespace skirmish {

std::size_t Mouse::drag(const ScreenView& screen, ScreenPoint from, ScreenPoint to) {
  const Replica& state = client_.replica();
  const auto mine = [&](ActorId actor) {
    const std::optional<Unit> unit = state.find<Unit>(actor);
    return unit && unit->commander == client_.match().seats.at(0);
  };
  selected_.clear();
  for (const ActorId id :
       pick_within(screen, from, to, client_.scene(), state, {.selectable = mine})) {
    selected_.push_back(id);
  }
  return selected_.size();
}

bool Mouse::click(const ScreenView& screen, ScreenPoint at) {
  const std::optional<Pointing> target = pick(screen, at, client_.scene(), client_.replica());
  if (!target || selected_.empty()) {
    return false;
  }
  client_.send_command(Order{selected_, *target});
  return true;
}

}  // namespace skirmish
