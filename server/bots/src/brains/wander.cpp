#include "brains/wander.hpp"

#include "brains/action_key.hpp"
#include "reprise/math/random.hpp"

namespace reprise {
namespace {

/// How many seconds a key is usually held, and then left alone.
struct Rhythm {
  Fixed down;
  Fixed up;
};

std::optional<Rhythm> rhythm_for(std::string_view action) {
  if (action.starts_with("look-") || is_menu_action(action)) {
    return std::nullopt;
  }
  if (action == "move-up") {
    return Rhythm{2, 1};
  }
  const std::string_view last_word = action.substr(action.rfind('-') + 1);
  const bool steers =
      last_word == "up" || last_word == "down" || last_word == "left" || last_word == "right";
  return steers || action == "fire" ? Rhythm{0.6_fx, 3} : Rhythm{0.2_fx, 15};
}

class WanderBrain : public Brain {
 public:
  explicit WanderBrain(const BrainContext& context)
      : random_(context.seed),
        tick_rate_(context.tick_rate),
        has_mouse_(context.bindings.find(Name("look-left")) >= 0) {
    for (const ActionInfo& action : context.bindings.actions()) {
      if (const std::optional<Rhythm> rhythm = rhythm_for(action.name)) {
        fingers_.push_back({ActionKey(context.bindings, action.name), *rhythm});
      }
    }
  }

  void decide(const Observation& observation, Decision& decision) override {
    const Tick now = observation.tick;
    for (Finger& finger : fingers_) {
      if (!finger.moves_at) {
        finger.moves_at = now + (about(finger.rhythm.up) / 2);
      } else if (now >= *finger.moves_at) {
        finger.key.hold(!finger.key.held(), decision);
        finger.moves_at = now + about(finger.key.held() ? finger.rhythm.down : finger.rhythm.up);
      }
    }
    if (has_mouse_) {
      move_mouse(now, decision);
    }
    last_ = now;
  }

 private:
  struct Finger {
    ActionKey key;
    Rhythm rhythm;
    std::optional<Tick> moves_at;
  };

  /// From a fifth of so many seconds to nearly twice as many, in ticks.
  Tick about(Fixed seconds) {
    const Fixed drawn = random_.between(seconds / 5, seconds * 1.8_fx);
    return 1 + static_cast<Tick>((drawn * tick_rate_).floor());
  }

  void move_mouse(Tick now, Decision& decision) {
    if (now >= stroke_ends_) {
      turning_ = !turning_;
      stroke_ends_ = now + about(turning_ ? 0.3_fx : 0.2_fx);
      speed_.x = random_.between(-90, 90);
      speed_.y = random_.between(-12, 12) - pitch_.degrees();  // drifts back to the horizon
    }
    if (!turning_ || !last_) {
      return;
    }
    // A hand is not steady.
    const Fixed seconds = random_.between(0.8_fx, 1.2_fx) * (now - *last_) / tick_rate_;
    const Angle rise = Angle::from_degrees(speed_.y * seconds);
    pitch_ += rise;
    decision.events.push_back(InputEvent::look(Angle::from_degrees(speed_.x * seconds), rise));
  }

  Random random_;
  int tick_rate_;
  bool has_mouse_;
  std::vector<Finger> fingers_;
  std::optional<Tick> last_;
  bool turning_ = false;
  Tick stroke_ends_ = 0;
  Vec2 speed_;  ///< of yaw and pitch, in degrees a second
  Angle pitch_;
};

}  // namespace

std::unique_ptr<Brain> make_wander(const BrainContext& context) {
  return std::make_unique<WanderBrain>(context);
}

}  // namespace reprise
