#include "parts/controllers.hpp"

#include <algorithm>
#include <cstdlib>

namespace reprise::detail {
namespace {

/// A game with pawns to steer has forgotten something if it does not bind the actions for it.
StockSteering stock_steering_for(const MatchConfig& config) {
  const Game& game = config.game();
  const StockSteering steering(game.bindings, game.tick_rate);
  if (const std::string action(steering.lacked_action());
      !action.empty() && config.registry().pawn_class) {
    fail("the binding table of " + in_quotes(game.name) + " lacks the two-axis action " +
         in_quotes(action) + " (" + action +
         "-left, -right, -up and -down), which the stock intent source reads: call "
         "Bindings::move_and_look, or give the player controller a source of its own");
  }
  return steering;
}

}  // namespace

Controllers::Controllers(World& world, Store& store, const MatchConfig& config, Entities& entities,
                         const Seats& seats, Rules& rules)
    : world_(world),
      config_(config),
      entities_(entities),
      seats_(seats),
      rules_(rules),
      player_states_(store.rows<PlayerState>()),
      controllers_(store.rows<Controller>()),
      steers_(store.rows<Steer>()),
      autopilots_(store.rows<Autopilot>()),
      intents_(store.rows<MoveIntent>()) {
  drivers_.reserve(store.entity_capacity());
  // A binding table that the mode's players cannot use fails now, and not when the first joins.
  driver_for({}, *config.find_class(config.registry().player_class));
}

ControllerId Controllers::construct(const ClassEntry& type, SeatId seat) {
  if (type.actor) {
    fail(in_quotes(type.name) + " is an actor: spawn it");
  }
  if (type.player ? seat >= config_.seat_count() : seat != no_seat) {
    fail(type.player
             ? "a player controller needs a seat below " + std::to_string(config_.seat_count())
             : "an AI controller takes no seat");
  }
  const ControllerId controller{entities_.add(type)};
  controllers_.add(controller.value).seat = seat;
  static_cast<Column&>(controllers_.table()).holds_controllers = true;
  entities_.component(steers_, controller);
  drivers_.push_back(driver_for(controller, type));
  if (type.ai) {
    add_autopilot(controller);
  }
  return controller;
}

void Controllers::begin_play(ControllerId controller) {
  const ClassEntry& type = entities_.class_of(controller);
  type.controller().begin_play(world_, controller);
  if (type.player) {
    update_presence(controller);
  }
}

Controller& Controllers::overwrite(EntityId entity, const Controller& value) {
  Controller& stored = entities_.component(controllers_, entity);
  return stored = rules_.to_store(ControllerId{entity}, value);
}

Found<ControllerId> Controllers::at_seat(SeatId seat) const {
  Found<ControllerId> found;
  for (std::uint32_t row = 0; row < controllers_.size(); ++row) {
    const ControllerId id{{controllers_.key(row)}};
    if (controllers_[row].seat == seat && !entities_.is_destroyed(id)) {
      found.push_back(id);
    }
  }
  return found;
}

void Controllers::update_presence(ControllerId controller) {
  Controller& state = controllers_.edit(controller.value);
  const Seat* seat = seats_.find(state.seat);
  state.away = seat != nullptr && seat->away;
  const Name ai_class = config_.registry().ai_class;
  const bool stands_in = state.away && ai_class && player_states_.has(controller.value) &&
                         config_.mode().wants_stand_in(world_, controller);
  if (autopilots_.has(controller.value)) {
    autopilots_.edit(controller.value).engaged = stands_in;
  } else if (stands_in) {
    add_autopilot(controller);
    config_.find_class(ai_class)->ai->begin_play(world_, controller);
  }
}

void Controllers::hand_intent_to_pawns() {
  const std::span<const Controller> rows = controllers_.all();
  Steer* const steering = steers_.edit_all().data();
  RowWalk<MoveIntent> pawn_intent(intents_);
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    const Controller& controller = rows[row];
    auto& [aim, intent] = steering[row];
    if (std::abs(aim.pitch.steps()) > ControlRotation::pitch_limit.steps()) [[unlikely]] {
      aim.pitch = clamp(aim.pitch, ControlRotation::pitch_limit);
    }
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
      controllers_.edit_row(row).view_target = controller.pawn;
    }
  }
}

void Controllers::drop_destroyed() {
  std::erase_if(drivers_,
                [this](const Driver& driver) { return entities_.is_destroyed(driver.id); });
}

Driver Controllers::driver_for(ControllerId controller, const ClassEntry& type) {
  Driver driver{controller, &type, type.player ? type.player->source() : nullptr};
  if (type.player && driver.source == nullptr) {
    if (!stock_steering_) {
      stock_steering_ = stock_steering_for(config_);
    }
    driver.steering = &*stock_steering_;
  }
  return driver;
}

void Controllers::add_autopilot(ControllerId controller) {
  // Named streams take the numbers below 2^32.
  entities_.component(autopilots_, controller) = {
      Random(config_.setup().seed, (std::uint64_t{1} << 32U) | controller.value)};
}

const AiController* Controllers::ai_of(const Driver& driver, const Controller& controller) const {
  if (!controller.away || driver.type->ai) {
    return driver.type->ai.get();
  }
  const Autopilot* autopilot = autopilots_.find(driver.id.value);
  return autopilot != nullptr && autopilot->engaged
             ? config_.find_class(config_.registry().ai_class)->ai.get()
             : nullptr;
}

void Controllers::fail_seatless(ControllerId controller, SeatId seat) {
  fail("the `seat` of player controller " + std::to_string(controller.value) +
       " was overwritten with " + std::to_string(seat) +
       ", which is no seat of this match: write only the fields that you mean to change");
}

void Controllers::rebuild_caches() {
  drivers_.clear();
  for (const std::uint32_t key : controllers_.keys()) {
    const ControllerId controller{{key}};
    drivers_.push_back(driver_for(controller, entities_.class_of(controller)));
  }
}

void Controllers::check_state(const Require& require) const {
  for (std::uint32_t row = 0; row < controllers_.size(); ++row) {
    const std::uint32_t key = controllers_.key(row);
    const bool is_ai = entities_.class_of({key}).ai != nullptr;
    require(is_ai ? autopilots_.has(key) : controllers_[row].seat < config_.seat_count(),
            "a controller has no seat and no AI");
    require(config_.registry().ai_class || is_ai || !autopilots_.has(key),
            "an AI stands in, in a game that has none");
  }
}

void Controllers::check_caches(const Require& require) const {
  require(std::ranges::equal(drivers_, controllers_.keys(), {},
                             [](const Driver& driver) { return driver.id.value; }),
          "a controller would not tick in its turn");
}

}  // namespace reprise::detail
