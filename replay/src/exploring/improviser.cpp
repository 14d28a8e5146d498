#include "exploring/improviser.hpp"

#include <algorithm>

#include "checks/random_command.hpp"
#include "reprise/world.hpp"

namespace reprise::exploring {
namespace {

using Change = SeatChange::Verb;

SeatChange joining(SeatId seat) { return {Change::join, seat, "Player " + std::to_string(seat)}; }

bool is_away(const World& world, SeatId seat) {
  const auto* controller = world.find<Controller>(world.player_at(seat));
  return controller != nullptr && controller->away;
}

}  // namespace

Improviser::Improviser(const Leg& leg, int players, const Simulation& simulation)
    : random_(leg.seed),
      allowed_(leg.moves),
      joinable_(std::min(players, simulation.seat_count())),
      lead_(leg.lead) {
  const auto offer = [&](std::size_t move, std::size_t bit) {
    if (allowed_[bit]) {
      moves_.push_back(move);
    }
  };
  for (std::size_t action = 0; action < simulation.game().bindings.actions().size(); ++action) {
    offer(action, action);
  }
  offer(moves::turning, moves::turning);
  offer(moves::text, moves::text);
  for (std::size_t command = 0; command < simulation.description().commands.size(); ++command) {
    offer(moves::count + command, moves::first_command + (command % moves::command_kinds));
  }
  const auto second = static_cast<std::uint32_t>(simulation.game().tick_rate);
  longest_pause_ = 2 + any_of(std::array{0U, second / 4, second, 3 * second});
  crowded_ = one_in(3);
  seeks_targets_ = one_in(3) && allowed_[moves::turning];
  carries_on_ = one_in(8) && !simulation.world().seats().empty();
}

void Improviser::next(const Simulation& simulation, TickRecord& record) {
  if (carries_on_) {
    return;
  }
  if (!std::exchange(begun_, true)) {
    cast_players(simulation, record);
  } else if (allowed_[moves::coming_and_going] && one_in(4 * std::uint64_t{longest_pause_})) {
    come_or_go(simulation, record);
  }
  for (Player& player : players_) {
    if (simulation.ticks() >= player.acts_at) {
      act(simulation, player, record);
    }
    if (player.target && simulation.ticks() % 4 == 0) {
      make_for_target(simulation, player, record);
    }
  }
}

void Improviser::cast_players(const Simulation& simulation, TickRecord& record) {
  Found<SeatId> seats = simulation.world().seats();
  if (seats.empty() && joinable_ > 0) {
    for (std::uint32_t last = below(static_cast<std::uint64_t>(joinable_)); seats.size() <= last;) {
      seats.push_back(static_cast<SeatId>(seats.size()));
      record.changes.push_back(joining(seats.back()));
    }
  }
  if (!seats.empty() && std::ranges::count(seats, lead_) == 0) {
    lead_ = any_of(seats);
  }
  for (const SeatId seat : seats) {
    const bool away = is_away(simulation.world(), seat);
    if (away && seat == lead_) {
      record.changes.push_back({Change::take_back, seat, ""});
    }
    if (seat == lead_ || (crowded_ && !away)) {
      players_.push_back({seat});
    } else if (!away && !one_in(4)) {
      record.events.push_back({seat, InputEvent::release()});
    }
  }
}

void Improviser::come_or_go(const Simulation& simulation, TickRecord& record) {
  if (joinable_ == 0) {
    return;
  }
  const auto seat = static_cast<SeatId>(below(static_cast<std::uint64_t>(joinable_)));
  std::erase_if(players_, [&](const Player& player) { return player.seat == seat; });
  if (!simulation.seat_taken(seat)) {
    record.changes.push_back(joining(seat));
    players_.push_back({seat});
  } else if (one_in(2)) {
    record.changes.push_back({Change::leave, seat, ""});
  } else if (is_away(simulation.world(), seat)) {
    record.changes.push_back({Change::take_back, seat, ""});
    players_.push_back({seat});
  } else {
    record.changes.push_back({Change::stand_in, seat, ""});
  }
}

void Improviser::act(const Simulation& simulation, Player& player, TickRecord& record) {
  const Bindings& bindings = simulation.game().bindings;
  player.acts_at = simulation.ticks() + 1 + below(longest_pause_);
  if (seeks_targets_ || !one_in(4)) {
    record.events.push_back({player.seat, InputEvent::release()});
  }
  if (seeks_targets_) {
    player.target = player.target && !one_in(8) ? player.target : any_actor(simulation.world());
    if (const int forward = bindings.find(Name("move-up")); forward >= 0 && !one_in(8)) {
      record.events.push_back({player.seat, press(bindings, static_cast<std::size_t>(forward))});
    }
  }
  for (std::uint32_t left = below(2) + (seeks_targets_ ? 0 : 1); left > 0 && !moves_.empty();
       --left) {
    make_move(simulation, player.seat, record);
  }
}

void Improviser::make_move(const Simulation& simulation, SeatId seat, TickRecord& record) {
  const Description& description = simulation.description();
  const std::size_t move = any_of(moves_);
  if (move >= moves::count) {
    const Field& type = description.commands[move - moves::count];
    record.changes.push_back({Change::send, seat, random_command(simulation, type, random_)});
  } else if (move == moves::text) {
    const std::string number = one_in(2) ? "" : ' ' + std::to_string(below(16));
    record.changes.push_back({Change::command, seat, any_of(description.names) + number});
  } else {
    record.events.push_back(
        {seat, move == moves::turning ? turn() : press(simulation.game().bindings, move)});
  }
}

void Improviser::make_for_target(const Simulation& simulation, const Player& player,
                                 TickRecord& record) {
  const World& world = simulation.world();
  const auto* here = world.find<Transform>(world.pawn_of(world.player_at(player.seat)));
  const auto* there = world.find<Transform>(player.target);
  if (here != nullptr && there != nullptr) {
    const Vec3 line = there->position - here->position;
    record.events.push_back({player.seat, InputEvent::aim(yaw_of(line), pitch_of(line))});
  }
}

InputEvent Improviser::press(const Bindings& bindings, std::size_t action) {
  Found<Binding> bound;
  std::ranges::copy_if(bindings.bindings(), std::back_inserter(bound),
                       [&](const Binding& binding) { return binding.action == action; });
  const Fixed amount = one_in(4) ? random_.between(0, 1) : Fixed(1);
  if (bound.empty()) {
    return InputEvent::set(bindings.actions()[action].id, amount);
  }
  const Binding binding = any_of(bound);
  if (!is_axis(binding.control)) {
    return InputEvent::down(binding.control);
  }
  const bool backwards =
      binding.travel == Travel::whole ? one_in(2) : binding.travel == Travel::negative;
  return InputEvent::axis(binding.control, backwards ? -amount : amount);
}

InputEvent Improviser::turn() {
  if (one_in(16)) {
    return InputEvent::rewind(random_.between(0, 15));
  }
  const Angle yaw = random_.angle();
  if (one_in(2)) {
    return InputEvent::look(Angle::from_degrees(random_.between(-20, 20)), {});
  }
  const int steepest = one_in(4) ? 90 : 5;
  return InputEvent::aim(yaw, Angle::from_degrees(random_.between(-steepest, steepest)));
}

// A class first, so that the one lever among a thousand boxes has its turn.
ActorId Improviser::any_actor(const World& world) {
  std::vector<Name> classes;
  world.each<Entity>([&](ActorId /*actor*/, const Entity& entity) {
    if (std::ranges::count(classes, entity.type) == 0) {
      classes.push_back(entity.type);
    }
  });
  if (classes.empty()) {
    return {};
  }
  const Name type = any_of(classes);
  std::vector<ActorId> actors;
  world.each<Entity>([&](ActorId actor, const Entity& entity) {
    if (entity.type == type) {
      actors.push_back(actor);
    }
  });
  return any_of(actors);
}

}  // namespace reprise::exploring
