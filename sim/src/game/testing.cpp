#include "reprise/testing.hpp"

#include <utility>

namespace reprise {

TestMatch::TestMatch(Game game, const MatchSetup& setup)
    : game_(std::make_unique<const Game>(std::move(game))), simulation_(*game_, setup) {}

ControllerId TestMatch::join(SeatId seat, std::string_view name) {
  send({SeatChange::Verb::join, seat, std::string(name)}).step();
  ControllerId first;
  world().each<const Controller>([&](ControllerId id, const Controller& controller) {
    first = !first && controller.seat == seat ? id : first;
  });
  return first;
}

TestMatch& TestMatch::down(SeatId seat, std::string_view control) {
  return send(seat, InputEvent::down(reprise::control(control)));
}

TestMatch& TestMatch::up(SeatId seat, std::string_view control) {
  return send(seat, InputEvent::up(reprise::control(control)));
}

TestMatch& TestMatch::tap(SeatId seat, std::string_view control) {
  return down(seat, control).up(seat, control);
}

TestMatch& TestMatch::send(SeatId seat, const InputEvent& event) {
  next_.events.push_back({seat, event});
  return *this;
}

TestMatch& TestMatch::send(const SeatChange& change) {
  next_.changes.push_back(change);
  return *this;
}

TestMatch& TestMatch::step(int ticks) {
  for (int i = 0; i < ticks; ++i) {
    simulation_.step(std::exchange(next_, {}));
  }
  return *this;
}

}  // namespace reprise
