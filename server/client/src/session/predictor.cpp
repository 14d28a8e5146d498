#include "session/predictor.hpp"

#include <cmath>
#include <utility>

#include "input/stock_steering.hpp"
#include "session/drawing.hpp"

namespace reprise {
namespace {

/// A correction fades by a factor of e in this time.
constexpr std::chrono::duration<double> smoothing_time{0.1};
/// A larger correction is a teleport, and is shown as one.
constexpr double max_smoothed_metres = 2;
constexpr double min_smoothed_metres = 0.001;
/// Of a longer gap between frames, only so many ticks are played.
constexpr std::int64_t max_gap_ticks = 240;

std::optional<StockSteering> stock_steering(const JoinedMatch& match) {
  const StockSteering steering(match.bindings, match.tick_rate);
  // Otherwise the game steers in a way of its own.
  return steering.lacked_action().empty() ? std::optional(steering) : std::nullopt;
}

}  // namespace

void Predictor::PredictedController::apply(std::span<const InputEvent> events) {
  for (const InputEvent& event : events) {
    actions.apply(event, held.controls, &held.actions);
  }
}

MoveIntent Predictor::PredictedController::steer(const std::optional<StockSteering>& steering) {
  MoveIntent intent{.yaw = aim.yaw, .pitch = aim.pitch};
  if (accepts_input() && steering) {
    const SeatActions seen = actions.without(swallowed);
    steering->steer(Input(seen), aim, intent);
    if (spaced_buttons) {
      presses = detail::space_presses(*spaced_buttons, seen, presses, intent);
    }
  } else if (accepts_input()) {
    aim = actions.turned(aim);
  }
  swallowed &= actions.held_throughout();
  actions.close_frame();
  ++tick;
  return intent;
}

ControlRotation Predictor::PredictedController::aim_after(
    std::span<const InputEvent> events) const {
  PredictedController later = *this;
  later.apply(events);
  return accepts_input() ? later.actions.turned(aim) : aim;
}

Predictor::Predictor(const JoinedMatch& match, SeatId seat)
    : match_(&match), seat_(seat), steering_(stock_steering(match)), controller_(match.bindings) {}

void Predictor::reconcile(const Replica& replica, const SeatFrames& input, Instant now,
                          ClientStats& stats) {
  const ActorId old_pawn = std::exchange(pawn_, {});
  const std::int64_t old_tick = controller_.tick;
  const Vec3 old_feet = feet_;
  const Vec3 old_error = error(now);
  error_ = {};

  const std::optional<PlayerView> player = replica.player(seat_);
  if (!player || !steering_ || !load_body(replica, player->pawn)) {
    return;
  }
  pawn_ = player->pawn;
  controller_ = controller_from(replica, *player, input);
  for (const SealedFrame& frame : input.frames()) {
    play(frame);
  }

  if (pawn_ == old_pawn && controller_.tick == old_tick) {
    ++stats.predictions;
    stats.corrections += feet_ != old_feet ? 1 : 0;
    set_error(old_error + (old_feet - feet_), now);
  }
}

void Predictor::play(const SealedFrame& frame) {
  if (!pawn_) {
    return;
  }
  const std::int64_t tick = frame.tick;
  for (controller_.tick = std::max(controller_.tick, tick - max_gap_ticks);
       controller_.tick + 1 < tick;) {
    move();
  }
  // A frame whose tick has passed joins the next, as it will on the server.
  controller_.apply(events_of(frame));
  if (controller_.tick < tick) {
    move();
  }
}

void Predictor::ease_last_step(Instant now) { set_error(error(now) + (feet_before_ - feet_), now); }

std::optional<Pose> Predictor::pose(const SeatFrames& input, double progress, Instant now) const {
  if (!pawn_) {
    return std::nullopt;
  }
  const ControlRotation facing = controller_.aim_after(input.queued());
  PredictedController controller = controller_;
  Vec3 feet = feet_;
  Character character = character_;
  controller.apply(input.queued());
  move(controller, feet, character);
  const Vec3 position = lerp(feet_, feet, to_fixed(progress)) + error(now);
  return Pose{pawn_, {position, facing.yaw, facing.pitch}, true};
}

ControlRotation Predictor::aim(const Replica& replica, const SeatFrames& input) const {
  const std::optional<PlayerView> player = replica.player(seat_);
  if (!player) {
    return {};
  }
  PredictedController controller = controller_from(replica, *player, input);
  for (const SealedFrame& frame : input.frames()) {
    controller.tick = std::max(controller.tick, std::int64_t{frame.tick} - 1);
    controller.apply(events_of(frame));
    controller.steer(steering_);
  }
  return controller.aim_after(input.queued());
}

Predictor::PredictedController Predictor::controller_from(const Replica& replica,
                                                          const PlayerView& player,
                                                          const SeatFrames& input) const {
  PredictedController controller(match_->bindings);
  controller.tick = signed_tick(replica.tick());
  controller.held = input.held();
  controller.actions.resolve(controller.held.controls, &controller.held.actions);
  controller.aim = player.aim;
  if (match_->engine_rules >= 2) {
    controller.spaced_buttons.emplace(match_->bindings);
    controller.presses = replica.find<detail::PressQueue>(player.controller);
    if (const auto swallowed = replica.find<detail::SwallowedActions>(player.controller)) {
      controller.swallowed = detail::to_bits(*swallowed, match_->bindings);
    }
  }

  const MatchState state = replica.state<MatchState>().value_or(MatchState{});
  if (replica.find<Controller>(player.controller).value().accepts_input) {
    controller.accepts_after = controller.tick;
  } else if (state.phase == Phase::waiting && state.deadline >= controller.tick &&
             state.deadline != 0) {
    // A countdown before play is taken to end with the players let loose.
    controller.accepts_after = state.deadline;
  }
  return controller;
}

bool Predictor::load_body(const Replica& replica, ActorId pawn) {
  const auto transform = replica.find<Transform>(pawn);
  const auto collider = replica.find<Collider>(pawn);
  const auto character = replica.find<Character>(pawn);
  const auto tuning = replica.find<CharacterTuning>(pawn);
  if (!transform || !collider || !character || !tuning) {
    return false;
  }
  feet_ = transform->position;
  feet_before_ = feet_;
  character_ = *character;
  tuning_ = *tuning;
  obstacles_.clear();
  replica.each<Collider>([&](EntityId actor, const Collider& other) {
    if (actor != pawn && response(*collider, other) == Response::block) {
      if (const auto place = replica.find<Transform>(actor)) {
        obstacles_.push_back({ActorId{actor}, place->position + other.offset, other.shape});
      }
    }
  });
  return true;
}

void Predictor::move() {
  feet_before_ = feet_;
  move(controller_, feet_, character_);
}

void Predictor::move(PredictedController& controller, Vec3& feet, Character& character) const {
  move_character(feet, character, tuning_, controller.steer(steering_), obstacles_,
                 match_->tick_rate);
}

void Predictor::set_error(Vec3 gap, Instant now) {
  const double size = metres(gap);
  error_ = size >= min_smoothed_metres && size <= max_smoothed_metres ? gap : Vec3{};
  corrected_at_ = now;
}

Vec3 Predictor::error(Instant now) const {
  return error_ * to_fixed(std::exp(-((now - corrected_at_) / smoothing_time)));
}

}  // namespace reprise
