// The first two steps of a tick: who sits where, and what their controls come to.

#include <algorithm>

#include "world/engine.hpp"

namespace reprise {
namespace detail {
namespace {

Found<ControllerId> controllers_at(const Engine& engine, SeatId seat) {
  Found<ControllerId> found;
  engine.each<Controller>([&](ControllerId id, const Controller& controller) {
    if (controller.seat == seat) {
      found.push_back(id);
    }
  });
  return found;
}

void join_seat(Engine& engine, SeatId seat, const std::string& name) {
  if (seat >= engine.seat_count) {
    reject("there is no seat " + std::to_string(seat) + ": the setting 'seats' is " +
           std::to_string(engine.seat_count));
  }
  if (engine.taken_seats.find(seat) != nullptr) {
    reject("seat " + std::to_string(seat) + " is already taken");
  }
  if (const std::string problem = name_problem(name); !problem.empty()) {
    reject(problem + ": " + in_quotes(name));
  }
  engine.taken_seats.add(seat, {std::string_view(name)});
  engine.held_controls.add(seat);
  for (const ControllerId waiting : controllers_at(engine, seat)) {
    if (auto* player = engine.find<PlayerState>(waiting)) {
      player->name = std::string_view(name);
    }
  }
  engine.registry.mode->seat_joined(engine, seat);
}

void leave_seat(Engine& engine, SeatId seat) {
  const bool told_already = engine.taken_seats.at(seat).forfeited;
  for (const ControllerId controller : controllers_at(engine, seat)) {
    if (!told_already && engine.has<PlayerState>(controller)) {
      engine.registry.mode->player_leaving(engine, controller);
    }
    engine.remove(controller);
  }
  const std::uint32_t key[] = {seat};
  engine.taken_seats.table().remove(key);
  engine.held_controls.table().remove(key);
  engine.held_actions.table().remove(key);
  engine.seat_actions[seat] = engine.resting_seat;
}

void forfeit_seat(Engine& engine, SeatId seat) {
  if (std::exchange(engine.taken_seats.edit(seat).forfeited, true)) {
    return;
  }
  for (const ControllerId controller : controllers_at(engine, seat)) {
    if (auto* player = engine.find<PlayerState>(controller)) {
      player->forfeited = true;
      engine.registry.mode->player_leaving(engine, controller);
    }
    const ActorId pawn = engine.pawn_of(controller);
    engine.unpossess(controller);
    engine.destroy(pawn);
  }
}

}  // namespace

void Engine::apply_change(const SeatChange& change) {
  using Verb = SeatChange::Verb;
  const SeatId seat = change.seat;
  const bool from_host = change.verb == Verb::command && seat == no_seat;
  if (change.verb != Verb::join && !from_host && taken_seats.find(seat) == nullptr) {
    return;
  }
  switch (change.verb) {
    case Verb::join:
      join_seat(*this, seat, change.text);
      break;
    case Verb::leave:
      leave_seat(*this, seat);
      break;
    case Verb::command:
      registry.mode->command(*this, seat, change.text);
      break;
    case Verb::forfeit:
      forfeit_seat(*this, seat);
      break;
    case Verb::stand_in:
    case Verb::take_back:
      taken_seats.edit(seat).away = change.verb == Verb::stand_in;
      for (const ControllerId controller : controllers_at(*this, seat)) {
        update_presence(controller);
      }
      break;
  }
}

void Engine::update_presence(ControllerId controller) {
  Controller& state = controllers.edit(controller.value);
  const Seat* seat = taken_seats.find(state.seat);
  state.away = seat != nullptr && seat->away;
  const bool stands_in = state.away && registry.ai_class && has<PlayerState>(controller) &&
                         registry.mode->wants_stand_in(*this, controller);
  if (auto* autopilot = find<Autopilot>(controller)) {
    autopilot->engaged = stands_in;
  } else if (stands_in) {
    set(controller, autopilot_for(controller));
    find_class(registry.ai_class)->ai->begin_play(*this, controller);
  }
}

bool Engine::shows(SeatId seat, EntityId entity, const Column& column) const {
  const auto allows = [&](const RowType& type) {
    return registry.mode->visible(*this, seat, entity, ComponentType(type));
  };
  // A client does not draw what has no `Entity`, but a cheat would read the rest.
  const bool is_part = column.scope == Scope::entity && &column.type() != &row_type<Entity>;
  return allows(column.type()) && (!is_part || allows(row_type<Entity>));
}

void Engine::apply_input(std::span<const SeatEvent> input) {
  using Verb = InputEvent::Verb;
  for (const auto& [seat, event] : input) {
    const std::uint32_t row = held_controls.table().find(seat);
    if (row == Table::absent) {
      continue;
    }
    if (event.verb == Verb::look || event.verb == Verb::aim) {
      seat_actions[seat].turn(event);
    } else if (event.verb == Verb::rewind) {
      taken_seats.edit(seat).lag = clamp(Fixed::from_raw(event.x), 0, longest_rewind());
    } else {
      HeldActions* set_by_name = nullptr;
      if (held_actions.find(seat) != nullptr) {
        set_by_name = &held_actions.edit(seat);
      } else if (event.names_action()) {
        set_by_name = &held_actions.add(seat);
      }
      seat_actions[seat].apply(event, held_controls.edit_row(row), set_by_name);
    }
  }
}

}  // namespace detail

Found<SeatId> World::seats() const {
  const auto& taken = engine().taken_seats;
  Found<SeatId> found;
  for (std::uint32_t row = 0; row < taken.size(); ++row) {
    found.push_back(static_cast<SeatId>(taken.key(row)));
  }
  std::sort(found.begin(), found.end());
  return found;
}

ControllerId World::player_at(SeatId seat) const {
  const auto& controllers = engine().controllers;
  for (std::uint32_t row = 0; seat != no_seat && row < controllers.size(); ++row) {
    const ControllerId id{{controllers.key(row)}};
    if (controllers[row].seat == seat && alive(id) && has<PlayerState>(id)) {
      return id;
    }
  }
  return {};
}

Fixed World::lag(ControllerId controller) const {
  const auto* state = find<Controller>(controller);
  const auto* seat = state == nullptr ? nullptr : engine().taken_seats.find(state->seat);
  return seat == nullptr || seat->away ? 0 : seat->lag;
}

}  // namespace reprise
