#include "checks/random_input.hpp"

#include <algorithm>

#include "checks/random_command.hpp"
#include "reprise/game.hpp"

namespace reprise {

RandomInput::RandomInput(std::uint64_t seed, int players)
    : random_(seed, Name("random input").hash), players_(static_cast<std::size_t>(players)) {}

void RandomInput::next(const Simulation& simulation, TickRecord& record) {
  using enum SeatChange::Verb;
  const int seats = std::min(static_cast<int>(players_.size()), simulation.seat_count());
  for (int number = 0; number < seats; ++number) {
    const auto seat = static_cast<SeatId>(number);
    Player& player = players_[seat];
    if (!simulation.seat_taken(seat)) {
      if (simulation.ticks() == 0 || every(1, simulation)) {
        record.changes.push_back({join, seat, "Player " + std::to_string(seat)});
      }
    } else if (seat > 0 && every(60, simulation)) {
      record.changes.push_back({leave, seat, ""});
      player = {};
    } else if (every(player.away ? 1 : 60, simulation)) {
      record.changes.push_back({player.away ? take_back : stand_in, seat, ""});
      player.away = !player.away;
    } else if (!player.away) {
      act(simulation, seat, record);
    }
  }
}

bool RandomInput::every(int seconds, const Simulation& simulation) {
  return random_.below(static_cast<std::uint64_t>(seconds) * simulation.game().tick_rate) == 0;
}

void RandomInput::act(const Simulation& simulation, SeatId seat, TickRecord& record) {
  const Bindings& bindings = simulation.game().bindings;
  Player& player = players_[seat];
  const auto send = [&](const InputEvent& event) { record.events.push_back({seat, event}); };
  const auto pick = [&](auto items) { return items[random_.below(items.size())]; };

  while (!bindings.bindings().empty() && random_.below(8) == 0) {
    send(use_control(player, pick(bindings.bindings()).control));
  }
  if (!bindings.actions().empty() && every(1, simulation)) {
    const Name action = pick(bindings.actions()).id;
    send(InputEvent::set(action, random_.below(2)));
  }
  if (random_.below(3) == 0) {
    const Angle yaw = small_turn(6);
    send(InputEvent::look(yaw, small_turn(1)));
  }
  if (every(3, simulation)) {
    const Angle yaw = random_.angle();
    send(InputEvent::aim(yaw, small_turn(5)));
  }
  if (every(10, simulation)) {
    send(InputEvent::rewind(random_.between(0, 10)));
  }
  if (!simulation.description().commands.empty() && random_.below(20) == 0) {
    record.changes.push_back({SeatChange::Verb::send, seat, random_command(simulation, random_)});
  }
  if (every(4, simulation)) {
    send(InputEvent::release());
    player.held.clear();
  }
}

InputEvent RandomInput::use_control(Player& player, Control control) {
  if (is_axis(control)) {
    const bool moves = random_.below(3) == 0;
    return InputEvent::axis(control, moves ? random_.between(-1, 1) : Fixed(0));
  }
  if (std::erase(player.held, control) > 0) {
    return InputEvent::up(control);
  }
  player.held.push_back(control);
  return random_.below(16) == 0 ? InputEvent::repeat(control) : InputEvent::down(control);
}

Angle RandomInput::small_turn(int degrees) {
  return Angle::from_degrees(random_.between(-degrees, degrees));
}

}  // namespace reprise
