#include "parts/players.hpp"

#include <utility>

#include "parts/commands.hpp"

namespace reprise::detail {

Players::Players(World& world, Store& store, const MatchConfig& config, const Layout& layout,
                 Entities& entities, Seats& seats, Possessions& possessions, Actors& actors,
                 Controllers& controllers, Rules& rules)
    : world_(world),
      config_(config),
      layout_(layout),
      entities_(entities),
      seats_(seats),
      possessions_(possessions),
      actors_(actors),
      controllers_(controllers),
      rules_(rules),
      controller_states_(store.rows<Controller>()),
      transforms_(store.rows<Transform>()),
      steers_(store.rows<Steer>()),
      states_(store.rows<PlayerState>()),
      users_(config.registry().users.type != nullptr ? store.find(*config.registry().users.type)
                                                     : nullptr) {}

void Players::apply(std::span<const SeatChange> changes) {
  for (const SeatChange& change : changes) {
    apply(change, &change == &changes.back() ? nullptr : &change + 1);
  }
}

void Players::apply(const SeatChange& change, const SeatChange* next) {
  using Verb = SeatChange::Verb;
  const SeatId seat = change.seat;
  const bool from_host = change.is_command() && seat == no_seat;
  if (change.verb != Verb::join && !from_host && seats_.find(seat) == nullptr) {
    return;
  }
  switch (change.verb) {
    case Verb::join:
      join(seat, change.text, next);
      break;
    case Verb::user:
      set_user(change);
      break;
    case Verb::leave:
      leave(seat);
      break;
    case Verb::command:
      config_.mode().command(world_, seat, change.text);
      break;
    case Verb::send:
      carry_out_command(world_, config_.registry(), layout_.description, seat, change.text);
      break;
    case Verb::forfeit:
      forfeit(seat);
      break;
    case Verb::stand_in:
    case Verb::take_back:
      seats_.edit(seat).away = change.verb == Verb::stand_in;
      for (const ControllerId controller : controllers_.at_seat(seat)) {
        controllers_.update_presence(controller);
      }
      break;
  }
}

void Players::populate_level() {
  for (const SeatId seat : seats_.taken()) {
    config_.mode().seat_joined(world_, seat);
  }
  config_.mode().add_bots(world_, static_cast<int>(config_.setup().bots));
}

ControllerId Players::add_player(SeatId seat) {
  const Seat* taken = seats_.find(seat);
  return add(config_.registry().player_class, seat, taken == nullptr ? "" : taken->name.view());
}

ControllerId Players::add_bot(std::string_view name) {
  if (!config_.registry().ai_class) {
    reject("the game " + in_quotes(config_.game().name) + " has no AI, so it cannot have bots");
  }
  return add(config_.registry().ai_class, no_seat, name);
}

void Players::remove(ControllerId controller) {
  if (!entities_.alive(controller)) {
    return;
  }
  if (!entities_.is_controller(controller)) {
    fail("an actor is not a controller: take it out with World::destroy");
  }
  destroy_pawn(controller);
  if (!entities_.alive(controller)) {
    return;  // a hook above has removed it
  }
  if (states_.has(controller.value)) {
    rules_.player_removed(controller);
  }
  entities_.mark_destroyed(controller, {});
}

ActorId Players::restart(ControllerId controller) {
  const PlayerState* player = states_.find(controller.value);
  const Name type = config_.registry().pawn_class;
  if (!type || !entities_.alive(controller) || (player != nullptr && player->forfeited)) {
    return {};
  }
  destroy_pawn(controller);
  const ActorId pawn =
      actors_.construct(*config_.find_class(type), config_.mode().spawn_point(world_, controller));
  actors_.begin_play(pawn);
  possessions_.possess(controller, pawn);
  return pawn;
}

ControllerId Players::player_at(SeatId seat) const {
  for (std::uint32_t row = 0; seat != no_seat && row < controller_states_.size(); ++row) {
    const ControllerId id{{controller_states_.key(row)}};
    if (controller_states_[row].seat == seat && !entities_.is_destroyed(id) &&
        states_.has(id.value)) {
      return id;
    }
  }
  return {};
}

PlayerState& Players::overwrite(EntityId entity, const PlayerState& value) {
  const bool plays = entities_.is_controller(entity) && !entities_.is_destroyed(entity);
  const PlayerState stored = plays ? rules_.to_store(ControllerId{entity}, value) : value;
  return entities_.component(states_, entity) = stored;
}

ControllerId Players::add(Name type, SeatId seat, std::string_view name) {
  const ControllerId controller = controllers_.construct(*config_.find_class(type), seat);
  PlayerState& player = entities_.component(states_, controller);
  player.index = rules_.player_added(controller, seat == no_seat ? name : "");
  const std::string fallback =
      (seat == no_seat ? "Bot " : "Player ") + std::to_string(player.index + 1);
  player.name = name.empty() ? std::string_view(fallback) : name;
  const Seat* taken = seats_.find(seat);
  player.forfeited = taken != nullptr && taken->forfeited;

  controllers_.begin_play(controller);
  config_.mode().player_added(world_, controller);
  if (!possessions_.pawn_of(controller)) {
    if (const Transform* start = transforms_.find(restart(controller).value)) {
      steers_.edit(controller.value).aim = {start->yaw, start->pitch};
    }
  }
  return controller;
}

void Players::set_user(const SeatChange& change) {
  if (users_ != nullptr) {
    config_.registry().users.store(*users_, change.seat, change.text);
  }
}

void Players::join(SeatId seat, const std::string& name, const SeatChange* next) {
  seats_.take(seat, name);
  if (next != nullptr && next->verb == SeatChange::Verb::user && next->seat == seat) {
    set_user(*next);
  }
  for (const ControllerId waiting : controllers_.at_seat(seat)) {
    if (states_.has(waiting.value)) {
      states_.edit(waiting.value).name = std::string_view(name);
    }
  }
  config_.mode().seat_joined(world_, seat);
}

void Players::leave(SeatId seat) {
  const bool told_already = seats_.find(seat)->forfeited;
  for (const ControllerId controller : controllers_.at_seat(seat)) {
    if (!told_already && states_.has(controller.value)) {
      config_.mode().player_leaving(world_, controller);
    }
    remove(controller);
  }
  seats_.vacate(seat);
  if (const std::uint32_t key = seat; users_ != nullptr) {
    users_->remove({&key, 1});
  }
  rules_.seat_left(seat);
}

void Players::forfeit(SeatId seat) {
  if (std::exchange(seats_.edit(seat).forfeited, true)) {
    return;
  }
  for (const ControllerId controller : controllers_.at_seat(seat)) {
    if (states_.has(controller.value)) {
      states_.edit(controller.value).forfeited = true;
      config_.mode().player_leaving(world_, controller);
    }
    destroy_pawn(controller);
  }
}

void Players::destroy_pawn(ControllerId controller) {
  const ActorId pawn = possessions_.pawn_of(controller);
  possessions_.unpossess(controller);
  actors_.destroy(pawn);
}

}  // namespace reprise::detail
