// Controllers and players: adding and removing them, and steps 3 and 4 of the tick.

#include "world/engine.hpp"

namespace reprise {
namespace detail {
namespace {

void tick_player(Engine& engine, const Engine::Driver& driver, const Controller& controller,
                 Steer& steer) {
  Input input(controller.accepts_input ? engine.seat_actions[controller.seat]
                                       : engine.resting_seat);
  if (controller.accepts_input && driver.source != nullptr) {
    driver.source->update(engine, driver.id, input, steer);
  } else if (controller.accepts_input) {
    engine.stock_steering->steer(input, steer.aim, steer.intent);
  }
  if (driver.type->ticks) {
    driver.type->player->tick(engine, driver.id, input);
  }
}

/// The AI that drives this controller on this tick, if one does.
const AiController* ai_of(const Engine& engine, const Engine::Driver& driver,
                          const Controller& controller) {
  if (!controller.away || driver.type->ai) {
    return driver.type->ai.get();
  }
  const Autopilot* autopilot = engine.autopilots.find(driver.id.value);
  return autopilot != nullptr && autopilot->engaged
             ? engine.find_class(engine.registry.ai_class)->ai.get()
             : nullptr;
}

}  // namespace

[[gnu::flatten]] void Engine::tick_controllers() {
  // One that a controller adds waits for the next tick.
  for (std::uint32_t row = 0, end = controllers.size(); row < end; ++row) {
    const Driver& driver = drivers[row];
    if (is_doomed(driver.id)) {
      continue;
    }
    const Controller& controller = controllers[row];
    Steer& steer = steers.edit_row(row);
    if (const AiController* ai = ai_of(*this, driver, controller); ai == nullptr) {
      tick_player(*this, driver, controller, steer);
    } else if (controller.accepts_input) {
      ai->tick(*this, driver.id, steer, autopilots.edit(driver.id.value).random);
    }
  }
}

void Engine::hand_intent_to_pawns() {
  const std::span<const Controller> rows(controllers.table().read<Controller>(),
                                         controllers.size());
  Steer* const steering = steers.table().write<Steer>();
  RowWalk<MoveIntent> pawn_intent(intents);
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    const Controller& controller = rows[row];
    auto& [aim, intent] = steering[row];
    aim.pitch = clamp(aim.pitch, ControlRotation::pitch_limit);
    intent.yaw = aim.yaw;
    intent.pitch = aim.pitch;
    if (!controller.accepts_input) {
      intent.move = {};
      intent.buttons = 0;
    }
    if (controller.pawn && pawn_intent.seek(controller.pawn.value)) {
      // Field by field: a wide read of narrow writes waits until they reach the cache. The
      // binding stops the build if MoveIntent gains a field.
      const auto& [move, yaw, pitch, buttons] = intent;
      pawn_intent->move = move;
      pawn_intent->yaw = yaw;
      pawn_intent->pitch = pitch;
      pawn_intent->buttons = buttons;
    }
    if (controller.view_target != controller.pawn) {
      controllers.edit_row(row).view_target = controller.pawn;
    }
  }
}

void Engine::track_controller(ControllerId controller, const ClassEntry& type) {
  const IntentSource* source = type.player ? type.player->source() : nullptr;
  if (type.player && source == nullptr && !stock_steering) {
    stock_steering.emplace(game.bindings, game.name, tick_rate());
  }
  drivers.push_back({controller, &type, source});
}

Autopilot Engine::autopilot_for(ControllerId controller) const {
  // Named streams take the numbers below 2^32.
  return {Random(setup.seed, (std::uint64_t{1} << 32U) | controller.value)};
}

ControllerId Engine::construct_controller(const ClassEntry& type, SeatId seat) {
  if (type.actor) {
    fail(in_quotes(type.name) + " is an actor: spawn it");
  }
  if (type.player ? seat >= seat_count : seat != no_seat) {
    fail(type.player ? "a player controller needs a seat below " + std::to_string(seat_count)
                     : "an AI controller takes no seat");
  }
  const ControllerId controller{add_entity(type.id)};
  // These two tables and `drivers` grow only here, so one row number serves all three.
  controllers.add(controller.value).seat = seat;
  steers.add(controller.value);
  for (Table* rows : {&entities.table(), &controllers.table(), &steers.table()}) {
    static_cast<Column*>(rows)->holds_controllers = true;
  }
  track_controller(controller, type);
  if (type.ai) {
    set(controller, autopilot_for(controller));
  }
  return controller;
}

void Engine::begin_play(ControllerId controller) {
  const ClassEntry& type = class_of(controller);
  type.controller().begin_play(*this, controller);
  if (type.player) {
    update_presence(controller);
  }
}

ControllerId Engine::add_player_of(Name type, SeatId seat, std::string_view name) {
  const ControllerId controller = construct_controller(*find_class(type), seat);
  PlayerState& player = set<PlayerState>(controller);
  player.index = player_indexes.take_lowest();
  const std::string fallback =
      (seat == no_seat ? "Bot " : "Player ") + std::to_string(player.index + 1);
  player.name = name.empty() ? std::string_view(fallback) : name;
  const Seat* taken = taken_seats.find(seat);
  player.forfeited = taken != nullptr && taken->forfeited;

  begin_play(controller);
  registry.mode->player_added(*this, controller);
  if (!pawn_of(controller)) {
    if (const auto* start = transforms.find(restart(controller).value)) {
      steers.edit(controller.value).aim = {start->yaw, start->pitch};
    }
  }
  return controller;
}

}  // namespace detail

ControllerId World::add_player(SeatId seat) {
  detail::Engine& inside = engine();
  const detail::Seat* taken = inside.taken_seats.find(seat);
  return inside.add_player_of(inside.registry.player_class, seat,
                              taken == nullptr ? "" : taken->name.view());
}

ControllerId World::add_bot(std::string_view name) {
  detail::Engine& inside = engine();
  if (!inside.registry.ai_class) {
    reject("the game " + in_quotes(inside.game.name) + " has no AI, so it cannot have bots");
  }
  return inside.add_player_of(inside.registry.ai_class, no_seat, name);
}

ControllerId World::begin_controller(Name type, std::string_view type_name, SeatId seat) {
  detail::Engine& inside = engine();
  const ControllerId controller =
      inside.construct_controller(inside.declared_class(type, type_name), seat);
  inside.begin_play(controller);
  return controller;
}

void World::remove(ControllerId controller) {
  if (!alive(controller)) {
    return;
  }
  const ActorId pawn = pawn_of(controller);
  unpossess(controller);
  destroy(pawn);
  if (!alive(controller)) {
    return;  // a hook above has removed it
  }
  if (const auto* player = find<const PlayerState>(controller)) {
    engine().player_indexes.release(player->index);
  }
  engine().doom(controller, {});
}

Found<ControllerId> World::players() const {
  Found<ControllerId> found;
  each<PlayerState>([&](ControllerId id, const PlayerState& /*player*/) { found.push_back(id); });
  return found;
}

ControllerId World::leader() const {
  ControllerId best;
  std::int64_t best_score = INT64_MIN;
  each<PlayerState>([&](ControllerId id, const PlayerState& player) {
    if (!player.forfeited && player.score >= best_score) {
      best = player.score > best_score ? id : ControllerId{};
      best_score = player.score;
    }
  });
  return best;
}

}  // namespace reprise
