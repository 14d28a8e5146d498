#pragma once

#include <optional>
#include <vector>

#include "input/carried_input.hpp"
#include "input/seat_actions.hpp"
#include "input/stock_steering.hpp"
#include "reprise/client.hpp"
#include "session/seat_frames.hpp"

namespace reprise {

/// Runs one seat's character ahead of the server, through the frames that no snapshot shows yet,
/// with the binding table, the stock intent source and the mover that the server runs.
class Predictor {
 public:
  /// The match must outlive this.
  Predictor(const JoinedMatch& match, SeatId seat);

  /// Starts again from a snapshot, and counts a correction if that moves the character.
  void reconcile(const Replica& replica, const SeatFrames& input, Instant now, ClientStats& stats);
  /// Plays a frame that has just been sealed.
  void play(const SealedFrame& frame);
  /// Shows the last tick's movement as gradually as a correction, since it took no time.
  void ease_last_step(Instant now);

  /// None unless the seat drives a character. It is `progress` of the way into the tick that is yet
  /// to be sealed, played with the input queued so far, so that a key shows in the next picture.
  std::optional<Pose> pose(const SeatFrames& input, double progress, Instant now) const;
  /// The aim after all of the seat's input. It needs no `reconcile`.
  ControlRotation aim(const Replica& replica, const SeatFrames& input) const;

 private:
  /// A controller, part of the way through a tick.
  struct PredictedController {
    explicit PredictedController(const Bindings& bindings) : actions(bindings) {}

    void apply(std::span<const InputEvent> events);
    /// Closes the tick after `tick`, and gives its intent.
    MoveIntent steer(const std::optional<StockSteering>& steering);
    ControlRotation aim_after(std::span<const InputEvent> events) const;
    bool accepts_input() const { return accepts_after && tick >= *accepts_after; }

    std::int64_t tick = 0;
    std::optional<std::int64_t> accepts_after;
    HeldInput held;
    SeatActions actions;
    ControlRotation aim;
    // Engine rules 1 have none of these.
    std::optional<detail::StandardButtons> spaced_buttons;
    std::optional<detail::PressQueue> presses;
    std::uint64_t swallowed = 0;
  };

  PredictedController controller_from(const Replica& replica, const PlayerView& player,
                                      const SeatFrames& input) const;
  bool load_body(const Replica& replica, ActorId pawn);
  void move();
  void move(PredictedController& controller, Vec3& feet, Character& character) const;
  Vec3 error(Instant now) const;
  void set_error(Vec3 gap, Instant now);

  const JoinedMatch* match_;
  SeatId seat_;
  std::optional<StockSteering> steering_;

  PredictedController controller_;
  ActorId pawn_;  ///< none while there is nothing to predict
  Vec3 feet_;
  Vec3 feet_before_;
  Character character_;
  CharacterTuning tuning_;
  std::vector<Body> obstacles_;

  Vec3 error_;  ///< where it was drawn, less where it turned out to be
  Instant corrected_at_{};
};

}  // namespace reprise
